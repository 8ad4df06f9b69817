"""An archive imports without loss, once, for whoever imports it."""

import json

import pytest
from django.apps import apps
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from accounts.tenancy import TenantModel
from memories.models import ArtifactVersion
from porting.archive import rows as archive_rows
from porting.archive.columns import shared
from tests.access.replay.rows import undone
from tests.cast import run_worker
from tests.porting.archive.history import STEPS, History
from tests.porting.archive.moving import exported, imported, members, rows

WORDS = st.text(st.characters(codec="utf-8", exclude_characters="\x00"), max_size=40)
EVERY_STEP = """remember remember converse write repeat write observe ask dispute correct judge retire restore use
    be_advised check_up decide close observe dispute store"""
EVERYTHING = [(step, "the gate code is in the blue folder 🗝", n) for n, step in enumerate(EVERY_STEP.split())]


def as_shown(user):
    """What the API tells of each memory, without ids, which are new, and activation, which moves with the clock."""

    def bare(fields):
        local = {"id", "owner", "activation", "source", "sources", "artifact", "superseded_by"}
        return {name: len(v) if name == "disputed_by" else v for name, v in fields.items() if name not in local}

    memories = [
        m for status in ("active", "retired") for m in user.get("memories", status=status, limit=200)["results"]
    ]
    return json.loads(
        json.dumps([memories, [user.get(f"memories/{m['id']}/history") for m in memories]]), object_hook=bare
    )


@settings(
    max_examples=5,
    deadline=None,
    database=None,
    phases=[Phase.generate, Phase.shrink],
    suppress_health_check=list(HealthCheck),
)
@given(st.lists(st.tuples(st.sampled_from(STEPS), WORDS, st.integers(0, 11)), min_size=3, max_size=8))
def test_export_import_and_export_again_gives_the_same_content(ana, bo, stranger, steps):
    with undone():
        History(ana, bo).take(steps)
        archive = exported(ana)
        assert imported(stranger, archive)["report"] == []
        assert members(exported(stranger)) == members(archive)


def test_every_part_moves_and_a_second_import_adds_nothing(ana, bo, stranger):
    ana.post("projects/shop/folders", folder="/src/shop")
    ana.patch("projects/shop", remote="git@git.example:acme/shop.git", default_exposure="project")
    History(ana, bo).take(EVERYTHING)
    archive = exported(ana)
    counts = json.loads(members(archive)["manifest.json"])["counts"]
    assert {part for part, count in counts.items() if not count} == {"notes"}

    assert imported(stranger, archive, dry_run="true")["counts"]["memories"] == counts["memories"]
    assert stranger.reads() == set()
    for user in (stranger, bo):
        report = imported(user, archive)
        assert (report["counts"]["memories"], report["report"]) == (counts["memories"], [])
        assert exported(user) == archive
    assert as_shown(stranger) == as_shown(ana)
    for query in ("gate code", "when is the kiln fired", "QXZ"):
        assert stranger.recall(query) == ana.recall(query) != []

    for user in (ana, stranger):
        before = exported(user)
        assert imported(user, archive)["counts"].get("memories", 0) == 0
        assert exported(user) == before


def test_an_imported_artifact_takes_a_new_version_as_its_original_would(ana, stranger):
    first = "The kiln is fired on Mondays.\n\nThe glaze is kept in the cellar."
    ana.post("articles", title="Kiln", text=first)
    run_worker()
    imported(stranger, exported(ana))
    [artifact] = stranger.get("artifacts")["results"]
    assert stranger.send("GET", f"artifacts/{artifact['id']}/content").getvalue() == first.encode()

    stranger.post("articles", id=artifact["id"], text=first.replace("Mondays", "Fridays"))
    run_worker()
    assert sorted(memory["text"] for memory in stranger.get("memories")["results"]) == [
        "The glaze is kept in the cellar.",
        "The kiln is fired on Fridays.",
    ]


def test_what_was_still_pending_is_derived_after_the_import(ana, stranger):
    ana.post("conversations", context="talk", messages=[{"speaker": "ana", "text": "I keep bees."}])
    ana.post("articles", title="Kiln", text="The kiln is fired on Mondays.")
    archive = exported(ana)
    assert rows(archive, "memories") == []

    imported(stranger, archive)
    run_worker()
    assert stranger.reads() == {"I keep bees.", "The kiln is fired on Mondays."}


def test_a_later_archive_adds_only_what_is_new(ana, stranger):
    said = [{"id": "1", "speaker": "ana", "text": "I keep bees."}, {"id": "2", "speaker": "ana", "text": "And goats."}]
    for count in (1, 2):
        ana.post("conversations", context="talk", project="shop", messages=said[:count])
        ana.remember("The shop opens at nine.")
        run_worker()
        assert imported(stranger, exported(ana))["counts"]["memories"] == 3 - count
    assert exported(stranger) == exported(ana)


def test_undoing_leaves_nothing_and_lets_the_archive_in_again(ana, bo, stranger):
    History(ana, bo).take(
        [("converse", "Hello", 0), ("write", "ash", 1), ("be_advised", "tea", 0), ("ask", "", 0), ("store", "x", 0)]
    )
    empty, archive = exported(stranger), exported(ana)
    stranger.post(f"imports/{imported(stranger, archive)['id']}/undo")
    run_worker()
    assert exported(stranger) == empty
    imported(stranger, archive)
    assert exported(stranger) == archive


def test_undoing_spares_an_article_that_was_revised_since(ana, stranger):
    for title in ("Kiln", "Wheel"):
        ana.post("articles", title=title, text=f"The {title} stands in the yard.")
    run_worker()
    archive = exported(ana)
    run = imported(stranger, archive)
    with stranger.tenant():
        kiln = ArtifactVersion.objects.earliest("created_at").artifact_id
    stranger.post("articles", id=str(kiln), title="Kiln", text="The Kiln was moved to the barn.")
    run_worker()
    stranger.post(f"imports/{run['id']}/undo")
    run_worker()
    assert ["barn" in text for text in stranger.reads()] == [True]
    assert imported(stranger, archive)["counts"]["sources"] == 1


def test_rows_past_one_member_keep_their_order_and_links(ana, stranger, monkeypatch):
    monkeypatch.setattr("porting.archive.layout.ROWS_PER_MEMBER", 2)
    notes = [{"note": f"Room {n} is booked."} for n in range(5)]
    ana.post(
        f"memories/{ana.post('remember/batch', items=notes)['results'][0]['memories'][0]['id']}/correct", note="No."
    )
    archive = exported(ana)
    assert "memories/000002.jsonl" in members(archive)
    imported(stranger, archive)
    assert exported(stranger) == archive


ACCESS = "It gives access, or names other users, and so means nothing elsewhere."
RECORD = "It is this installation's own record."
DERIVED = "It is made again from what is exported."
GUIDANCE = "It is the organization's. Only the wording of its notes is exported."
IMPORTING = "It is the bookkeeping of an import, in hashes that only this installation can read."
# Each model's row in the archive, and the columns that this row does not have under their own names.
EXPORTED = {
    "memories.Project": ("Project", ""),
    "memories.Context": ("Context", "wrapped_up"),
    "memories.Source": ("Source", "attempts due_at"),
    "memories.Message": ("Message", "context"),
    "memories.Artifact": ("Artifact", "source version next_page"),
    "memories.ArtifactVersion": ("Version", "file"),
    "memories.StoredFile": ("Version", "source"),
    "memories.Excerpt": ("Excerpt", "piece exposure"),
    "memories.Memory": ("Memory", "serial copy_of superseded_by promoted_to disputed_by"),
    "memories.Provenance": ("Provenance", "memory"),
    "memories.Strength": ("Strength", "memory"),
    "memories.Transition": ("Transition", "memory"),
    "memories.Alias": ("Alias", ""),
    "memories.Folder": ("Project", "user project path"),
    "memories.WideDefault": ("Project", "user project"),
    "suggestions.Recap": ("Recap", "recipient token_label group"),
    "suggestions.Item": ("Item", ""),
    "suggestions.Progress": ("Memory", "consolidated reflected"),
    "recall.Turn": ("Turn", ""),
    "vault.Holding": (
        "VaultObject",
        "slot status created_at expires_at encrypted revision flushed replicas checked_at check_at warn_at due_at",
    ),
    "notes.Note": ("Note", "order revision pack"),
    "notes.Revision": ("Wording", "note number origin approver evidence pin created_at"),
}
LEFT_OUT = {
    ACCESS: """accounts.User accounts.Service accounts.Token accounts.Connection accounts.SignInLink accounts.Invitation
        sharing.MemoryGrant sharing.ContextGrant sharing.ProjectGrant sharing.HandOff sharing.Task sharing.Transfer
        accounts.Identity suggestions.Mute notes.Membership vault.Capability vault.SpentProof""",
    RECORD: """accounts.AuditEvent accounts.StoredReply accounts.SignInFailure accounts.Unsealed accounts.Wallet
        accounts.WalletEntry accounts.Hold trail.Anchor trail.Checkpoint trail.Leaf sharing.Read""",
    DERIVED: "memories.Entry memories.Posting memories.Use suggestions.Checkup",
    GUIDANCE: """notes.Scope notes.Run notes.PackVersion notes.Installation notes.FactoryVersion notes.Proposal
        notes.Quotation notes.Learning""",
    IMPORTING: "porting.Import porting.Part porting.Seen porting.Thread porting.Tombstone porting.Arrival",
}


def test_every_table_is_exported_or_left_out_for_a_reason():
    tables = {model._meta.label for model in apps.get_models() if issubclass(model, TenantModel)}
    assert tables == {*EXPORTED, *" ".join(LEFT_OUT.values()).split()}


@pytest.mark.parametrize("label", EXPORTED)
def test_every_column_is_exported_or_listed(label):
    model, (row, others) = apps.get_model(label), EXPORTED[label]
    columns = {field.name for field in model._meta.concrete_fields} - {"id", "organization", "owner"}
    assert columns - set(shared(getattr(archive_rows, row), model)) == set(others.split())
