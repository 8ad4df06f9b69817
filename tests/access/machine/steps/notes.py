"""Organization and workspace notes. After each step, every caller's brief and list must hold just the model's."""

from dataclasses import dataclass, field

from tests.access import ways
from tests.access.machine.run import describe, pick, sentence
from tests.access.markers import markers_in
from tests.access.model import User


@dataclass(eq=False)
class Note:
    id: str
    word: str
    author: User
    # "proposed", "active", "archived", or "hidden" once it is rejected, deleted or has lost its evidence.
    state: str
    # None for the organization's; else the people of its workspace.
    readers: list | None = None
    workspace: str | None = None
    evidence: dict = field(default_factory=dict)

    def may_be_shown(self, user):
        if self.state == "hidden" or user.organization != self.author.organization:
            return False
        if self.state == "proposed":
            return user.admin or user is self.author
        return self.readers is None or user.admin or user in self.readers


def _editor(run, dice):
    tokens = [token for token in run.live_tokens() if token.user.admin and token is run.token_of(token.user)]
    return pick(dice, tokens)


def _approves(run, token, note):
    return (
        token.user.admin and token is run.token_of(token.user) and token.user.organization == note.author.organization
    )


def _compare(run, dice):
    token = dice.choice(run.live_tokens())
    words = {note.word for note in run.notes}
    shown = {note for note in run.notes if note.state == "active" and note.may_be_shown(token.user)}
    everywhere = {note for note in shown if note.readers is None}
    asked = [
        ("POST", "brief", {"browsing": True}, everywhere),
        ("GET", "notes", {}, everywhere if token.binding else shown),
    ]
    for method, path, fields, expected in asked:
        found = markers_in(ways.rest(token.secret, method, path, fields, run.client).body) & words
        run.agree(found == {note.word for note in expected}, f"{describe(token)} gets the notes {found} from {path}")


def write_note(run, dice):
    token, word = _editor(run, dice), run.word("guidance")
    note = Note("", word, token.user, "active")
    if dice.random() < 0.4:
        note.workspace = run.attempt(token, True, "POST", "scopes", kind="workspace", name=f"w{len(run.notes)}")["id"]
        note.readers = []
    if dice.random() < 0.7:
        # The model knows nothing of articles, so this one goes before a worker can mine it.
        note.evidence = token.user.caller.post("articles", title="Handbook", text="Ship small changes.")
    fields = {"title": word, "body": sentence(word), "scope": note.workspace, "evidence": note.evidence.get("id")}
    note.id = run.attempt(token, True, "POST", "notes", **fields)["id"]
    run.notes.append(note)
    run.tally["notes"] += 1
    _compare(run, dice)
    if note.evidence:
        if dice.random() < 0.5:
            token.user.caller.post("articles", id=note.evidence["id"], text="Ship large changes.")
            note.state = "hidden"
            _compare(run, dice)
        token.user.caller.delete(f"artifacts/{note.evidence['id']}")
        note.state = "hidden"
        run.tally["notes withheld"] += 1
        _compare(run, dice)


def propose_note(run, dice):
    token, word = pick(dice, [token for token in run.live_tokens() if not token.binding]), run.word("guidance")
    made = run.attempt(token, True, "POST", "proposals", title=word, body=sentence(word))
    run.notes.append(note := Note(made["id"], word, token.user, "proposed"))
    _compare(run, dice)
    if dice.random() < 0.7:
        _decide(run, dice, note)


def _decide(run, dice, note):
    verb = dice.choice(["approve", "approve", "reject"])
    token = pick(dice, [token for token in run.live_tokens() if _approves(run, token, note)], run.live_tokens())
    if decided := run.attempt(token, _approves(run, token, note), "POST", f"proposals/{note.id}/{verb}"):
        note.id, note.state = decided["id"], "active" if verb == "approve" else "hidden"
        run.tally["proposals decided"] += 1
    _compare(run, dice)


def change_note(run, dice):
    note = pick(dice, [note for note in run.notes if note.state in ("active", "archived")])
    token = pick(dice, [token for token in run.live_tokens() if _approves(run, token, note)], run.live_tokens())
    allowed = _approves(run, token, note)
    if note.workspace and dice.random() < 0.6:
        user = pick(dice, [user for user in run.colleagues(note.author) if not user.parent])
        role = "none" if user in note.readers else "reader"
        if run.attempt(token, allowed, "POST", f"scopes/{note.workspace}/roles", name=user.name, role=role):
            note.readers = [other for other in note.readers if other is not user] + [user] * (role == "reader")
    else:
        verb, state = dice.choice([("archive", "archived"), ("restore", "active"), ("delete", "hidden")])
        if run.attempt(
            token, allowed, "POST", f"notes/{note.id}/{verb}", title=note.word if verb == "delete" else None
        ):
            note.state = state
    _compare(run, dice)


STEPS = [write_note, propose_note, change_note]
