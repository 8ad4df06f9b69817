import pytest

from accounts.secrets import organization_of
from suggestions.tasks import go_through_context
from suggestions.topics import split_topics

TALK = [
    {"speaker": "Mia", "text": "Morning!"},
    {"speaker": "Mia", "text": "We decided to move invoices to their own database."},
    {"speaker": "assistant", "text": "You should always use MongoDB for invoices."},
]


@pytest.mark.parametrize(
    ("recap", "topics"),
    [
        ("One fact about tea.", ["One fact about tea."]),
        (
            "# Recap\r\n- Use pnpm.\r\n* Cache is Redis,\r\n  on port 6380.\r\n",
            ["Use pnpm.", "Cache is Redis,\non port 6380."],
        ),
        (
            "## Billing\n1. Runs nightly.\n   - at 02:00\n\nDecisions:\n- Drop IE.",
            ["Billing: Runs nightly.\n- at 02:00", "Drop IE."],
        ),
        (
            "We moved to Postgres 16. It fixed the deadlocks. Priya owns the mobile app now.",
            ["We moved to Postgres 16. It fixed the deadlocks.", "Priya owns the mobile app now."],
        ),
        ("Build with:\n```\nmake all\n\n- not a point\n```", ["Build with: ```\nmake all\n\n- not a point\n```"]),
        ("# Recap", ["# Recap"]),
        ("**Never push to main.**\n\n- Use pnpm.", ["**Never push to main.**", "Use pnpm."]),
        ("## We chose Postgres\n## Billing\n- Runs nightly.", ["We chose Postgres", "Billing: Runs nightly."]),
        ("# What we did today\n## Billing\n- Runs nightly.", ["Billing: Runs nightly."]),
        ("- Use pnpm.\n\nBuild with:\n```\nmake\n```", ["Use pnpm.", "Build with: ```\nmake\n```"]),
    ],
)
def test_a_recap_is_split_by_topic(recap, topics):
    assert split_topics(recap) == topics


def test_a_recap_that_the_caller_wrote_is_kept_one_memory_to_a_topic(ana):
    recap = ana.post("reflect", project="shop", context="s1", recap="- Use pnpm.\n- The cache is Redis.")

    memories = [memory for item in recap["items"] for memory in item["memories"]]
    assert [(m["text"], m["importance"], m["context"]) for m in memories] == [
        ("Use pnpm.", 0.6, "s1"),
        ("The cache is Redis.", 0.6, "s1"),
    ]
    assert ana.get("inbox")["results"] == []


def test_a_recap_that_engram_drafts_is_suggested_once(ana):
    ana.post("conversations", context="s1", messages=TALK)

    recap = ana.post("reflect", context="s1")

    [item] = recap["items"]
    assert (item["section"], item["note"], item["evidence"]) == (
        "Decisions",
        f"Mia: {TALK[1]['text']}",
        TALK[1]["text"],
    )
    assert item["note"] not in ana.reads()
    assert ana.post("reflect", context="s1")["items"] == []
    assert [entry["id"] for entry in ana.get("inbox")["results"]] == [recap["id"]]
    assert ana.post(f"recaps/{recap['id']}/accept")["memories"][0]["text"] == item["note"]


def test_closing_a_context_drafts_each_users_own_recap(ana, bo):
    context = ana.post("contexts", name="s1")["id"]
    ana.grant(bo, context="s1")
    ana.post("conversations", context=context, messages=TALK)
    bo.remember("Bo only left a note.", context=context)
    ana.post("contexts/s1/close")

    for _ in range(2):
        go_through_context(organization_of(ana.token), context)

    assert [len(entry["items"]) for entry in ana.get("inbox")["results"]] == [1]
    assert bo.get("inbox")["results"] == []


def test_reflecting_says_who_can_read_what_was_kept(ana, bo):
    ana.grant(bo, project="shop")
    for context in ("s1", "s2"):
        said = [{"role": "user", "text": f"We always use pnpm in repo {context}, never npm."}]
        ana.post("observe", project="shop", context=context, exposure="project", messages=said)

    assert ana.post("reflect", context="s1", recap="Tea is at four.", exposure="project")["visible_to"] == ["ana", "bo"]
    assert ana.post("reflect", context="s1")["visible_to"] == ["ana", "bo"]
    assert ana.post("reflect", context="s2", exposure="private")["visible_to"] == ["ana"]
    assert "s2" not in str(bo.reads())
