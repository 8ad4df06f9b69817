"""Ana edits a workspace of her own. Admins review every scope, so they are served where her colleagues are not."""

import json

from django.core.files.base import ContentFile

from tests.access.replay.case import EVERY_CALLER, PEOPLE, Case
from tests.cast import Caller

REMOTE = "git@git.example:acme/shop.git"


def editor(scene):
    return Caller(scene.token("owner"), "ana")


def words(scene, also="admin"):
    return {"title": scene.text(also=also), "body": scene.note(also=also)}


def furnish(scene):
    ana, scopes = editor(scene), {}
    for kind, parent in [("workspace", None), ("factory", "workspace"), ("workflow", "factory"), ("worker", "factory")]:
        name = "scout" if kind == "worker" else kind
        scopes[kind] = ana.post("scopes", kind=kind, name=name, parent=scopes.get(parent))["id"]
    scene.scopes = scopes
    scene.guidance = words(scene)
    scene.scoped_note = ana.post("notes", scope=scopes["factory"], **scene.guidance)["id"]
    scene.agent.post("runs", context="run", workflow=scopes["workflow"])
    scene.proposal = scene.agent.post("proposals", context="run", **words(scene, "admin agent"))["id"]
    # No role knows these words, so any route that shows them fails.
    evidence = ana.post("articles", title="Handbook", text="Ship small changes.")["id"]
    ana.post("notes", scope=scopes["factory"], title=scene.text("no one"), body=scene.note("no one"), evidence=evidence)
    ana.delete(f"artifacts/{evidence}")


def note(**fields):
    return lambda scene: {"id": scene.scoped_note, **fields}


def scope(kind, **fields):
    return lambda scene: {"id": scene.scopes[kind], **fields}


def proposal(**fields):
    return lambda scene: {"id": scene.proposal, **fields}


def in_factory(scene):
    return {"scope": scene.scopes["factory"]}


def new_note(scene):
    return in_factory(scene) | words(scene)


def exact_title(scene):
    return {"id": scene.scoped_note, "title": scene.guidance["title"]}


def listed(scene):
    return {"notes": [scene.scoped_note]}


def repository(scene):
    connected = scene.admin.post("repositories", remote=REMOTE)["repository"]["id"]
    scene.admin.patch(f"repositories/{connected}", approved=False)
    return {"id": connected, "approved": True}


def pack(scene):
    ana = editor(scene)
    public = ana.post("notes", scope=scene.scopes["factory"], title="Style", body="Be brief.")["id"]
    return {"id": ana.post("packs", name="style", notes=[public])["id"], "workspace": scene.scopes["workspace"]}


def installed(scene):
    chosen = pack(scene)
    editor(scene).post(f"packs/{chosen['id']}/install", workspace=chosen["workspace"])
    return chosen


def saved(scene):
    editor(scene).post(f"factories/{scene.scopes['factory']}/versions")
    return {"id": scene.scopes["factory"], "version": 1}


def exported(scene):
    document = json.dumps(editor(scene).get(f"factories/{scene.scopes['factory']}/export"))
    return {"id": scene.scopes["factory"], "file": ContentFile(document.encode(), "export.json")}


def candidate(**fields):
    def request(scene):
        ana = editor(scene)
        made = ana.post(f"proposals/{scene.proposal}/learning")["id"]
        ana.post(f"learning/{made}/review", draft=1)
        ana.post(f"learning/{made}/evaluate", draft=1, passed=True, evaluation="Ten of ten.")
        return {"id": made, **fields}

    return request


def decisions(scene):
    return {"proposals": [scene.proposal], "decision": "approve"}


def new_crew(scene):
    return {"kind": "crew", "name": "night", "parent": scene.scopes["factory"]}


def edits(route, request, needs="approve recall"):
    return Case(route, request, needs="" if route.partition(" ")[2].startswith("/") else needs, open_to="admin")


def reads(route, request, also=""):
    return Case(route, request, needs="recall", open_to=f"admin {also}")


CASES = [
    edits("POST notes", new_note, "approve"),
    edits(
        "POST notes/import",
        lambda s: in_factory(s) | {"files": [{"name": "CLAUDE.md", "text": "Be brief."}]},
        "approve",
    ),
    edits("POST notes/reviewed", listed),
    edits("PATCH notes/{id}", note(revision=1, body="Be brief.")),
    *(edits(f"POST notes/{{id}}/{verb}", note()) for verb in ("archive", "restore")),
    edits("POST notes/{id}/delete", exact_title, "approve erase"),
    *(
        Case(f"GET {path}", needs="recall", open_to=EVERY_CALLER)
        for path in ["notes", "scopes", "proposals", "learning", "packs"]
    ),
    Case("GET runs", needs="recall", open_to=f"{PEOPLE} agent"),
    reads("GET notes", in_factory),
    reads("POST notes/preview", lambda s: {"workflow": s.scopes["workflow"], "worker": s.scopes["worker"]}),
    reads("GET notes/{id}", note()),
    reads("GET notes/{id}/history", note()),
    reads("GET scopes/{id}", scope("factory"), also="agent"),
    edits("POST scopes", new_crew, "approve"),
    edits("PATCH scopes/{id}", scope("factory", name="plant"), "approve"),
    edits("DELETE scopes/{id}", scope("factory", name="factory"), "approve erase"),
    edits("POST scopes/{id}/roles", scope("workspace", name="bo", role="reader"), "approve"),
    edits("POST scopes/{id}/order", lambda s: scope("factory")(s) | listed(s), "approve"),
    Case("POST repositories", lambda s: {"remote": REMOTE}, by="admin", needs="write recall", open_to="stranger"),
    Case("PATCH repositories/{id}", repository, by="admin", needs="approve"),
    Case("POST runs", lambda s: {"context": "new", "workflow": s.scopes["workflow"]}, needs="write", open_to="agent"),
    Case("POST proposals", lambda s: {"title": "Style", "body": "Be brief."}, needs="write", open_to=EVERY_CALLER),
    reads("GET proposals/{id}", proposal(), also="agent"),
    *(edits(f"POST proposals/{{id}}/{verb}", proposal()) for verb in ("approve", "learning")),
    edits("POST proposals/{id}/reject", proposal(), "approve"),
    edits("POST proposals/decide", decisions),
    reads("GET recaps/{id}", proposal(), also="agent"),
    edits("POST recaps/{id}/accept", proposal(), "accept recall approve"),
    edits("POST recaps/{id}/reject", proposal(), "accept recall approve"),
    edits("DELETE learning/{id}", candidate(), "approve"),
    edits("POST learning/{id}/review", candidate(draft=1)),
    edits("POST learning/{id}/evaluate", candidate(draft=1, passed=False, evaluation="Two of ten.")),
    edits("POST learning/{id}/release", candidate(draft=1)),
    edits("POST packs", lambda s: listed(s) | {"name": "style"}),
    edits("POST packs/{id}/install", pack),
    edits("POST packs/{id}/uninstall", installed, "approve"),
    reads("GET factories/{id}/export", scope("factory")),
    reads("GET factories/{id}/versions", scope("factory")),
    edits("POST factories/{id}/versions", scope("factory"), "approve"),
    edits("POST factories/{id}/restore", saved),
    *(
        Case(f"GET /notes{path}", open_to=PEOPLE)
        for path in ("", "/preview", "/proposals", "/packs", "/packs/publish", "/learning", "/scopes/new")
    ),
    edits("GET /notes", in_factory),
    edits("POST /notes/new", new_note),
    edits("POST /notes/import", lambda s: in_factory(s) | {"files": ContentFile(b"Be brief.", "CLAUDE.md")}),
    edits("POST /notes/reviewed", listed),
    edits("POST /notes/proposals", decisions),
    edits("POST /notes/proposals/{id}", proposal(decision="approve")),
    *(edits(f"GET /notes/{{id}}{path}", note()) for path in ("", "/edit", "/delete")),
    edits("POST /notes/{id}/edit", note(revision=1, body="Be brief.")),
    *(edits(f"POST /notes/{{id}}/{verb}", note()) for verb in ("archive", "restore", "move")),
    edits("POST /notes/{id}/delete", exact_title),
    edits("POST /notes/scopes/new", new_crew),
    Case("POST /notes/scopes/connect", lambda s: {"remote": REMOTE}, by="admin", open_to="stranger"),
    edits("GET /notes/scopes/{id}", scope("factory")),
    edits("POST /notes/scopes/{id}", scope("worker", external="true")),
    edits("POST /notes/scopes/{id}/roles", scope("workspace", name="bo", role="reader")),
    edits("POST /notes/scopes/{id}/remove", scope("factory", name="factory")),
    edits("GET /notes/scopes/{id}/export", scope("factory")),
    edits("POST /notes/scopes/{id}/versions", scope("factory")),
    edits("POST /notes/scopes/{id}/restore", exported),
    edits("POST /notes/packs/publish", lambda s: listed(s) | {"name": "style"}),
    edits("POST /notes/packs/{id}/install", pack),
    edits("POST /notes/packs/{id}/uninstall", installed),
    edits("POST /notes/learning/{id}", candidate(draft=1, step="release")),
    Case("GET /admin/notes/proposals/", by="admin", open_to="stranger"),
    Case("POST /admin/notes/proposals/", decisions, by="admin", open_to="stranger"),
    Case("GET /admin/notes/proposals/{id}/", proposal(), by="admin"),
    Case("POST /admin/notes/proposals/{id}/", proposal(decision="approve"), by="admin"),
]
