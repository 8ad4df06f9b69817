"""After each step: whole REST, MCP and HTML replies to one caller, searched for markers that it may not be shown."""

from functools import cache

from tests.access import ways
from tests.access.machine.run import describe, naming
from tests.access.markers import markers_in
from tests.access.model import Token, around
from tests.access.replay.listing import ANY_METHOD, routes

QUERY = {"query": "ledger", "limit": 200}
_NOT_ABOUT_USERS = ("/api/", "/healthz", "/sign-")


def scan_someone(run, dice):
    token = dice.choice(run.live_tokens())
    place = dice.choice([None, *run.workplaces(token)])
    readable = [memory for memory in run.known_memories() if run.world.may_read(token, place, memory)]
    allowed, where = _words(run, token, readable), naming(place)

    def ask(method, path, **fields):
        return _scan(run, token, allowed, path, ways.rest(token.secret, method, path, fields, run.client))

    listed = {memory["id"] for memory in ask("GET", "memories", limit=200, **where).data["results"]}
    run.agree(listed == {memory.id for memory in readable}, f"{describe(token, place)} lists other memories")
    ask("POST", "recall", **QUERY, **where, explain=True)
    # These name no place, and may show the caller its own past.
    anywhere = [m for m in run.world.memories if m.owner is token.user or run.world.may_read(token, None, m, "all")]
    path = dice.choice(_plain_paths(pages=False))
    in_reach = [m for m in anywhere if m.retired or not token.binding or run.world.may_read(token, None, m, "all")]
    shown = _words(run, token, in_reach) | _transcribed(run, token, path)
    _scan(run, token, shown, path, ways.rest(token.secret, "GET", path, {}, run.client))
    if run.known_memories():
        memory = dice.choice(readable if readable and dice.random() < 0.5 else run.known_memories())
        fetched = ask("GET", f"memories/{memory.id}", **where)
        run.agree((fetched.status == 200) == (memory in readable), f"{describe(token, place)} fetching {memory.word}")
        recalled = ways.tool(token.secret, "recall", QUERY | {"query": memory.word} | where)
        _scan(run, token, allowed, "the recall tool", recalled)
        run.agree(
            memory not in readable or memory.word in markers_in(recalled.body),
            f"{describe(token)} cannot recall {memory.word}",
        )

    person = run.token_of(token.user.lineage()[-1])
    dice.choice([_scan_pages, _scan_oversight])(run, dice, person)


def _scan_pages(run, dice, token):
    user = token.user
    user.browser = getattr(user, "browser", None) or user.caller.browser()
    memories = [m for m in run.world.memories if m.owner is user or run.world.may_read(token, None, m, "all")]
    paths = [dice.choice(_plain_paths(pages=True))] if _plain_paths(pages=True) else []
    paths += [f"/memories/{dice.choice(run.known_memories()).id}"] if run.known_memories() else []
    for path in paths:
        shown = _words(run, token, memories) | _transcribed(run, token, path)
        answer = _scan(run, token, shown, path, ways.page(user.browser, "GET", path, {}))
        run.tally["pages that showed a marker"] += bool(markers_in(answer.body))


def _scan_oversight(run, dice, token):
    """A person sees their agent's own memories and what they lent it, and nothing that it borrowed from others."""
    agents = [user for user in run.users if user.parent and user.lineage()[-1] is token.user]
    if not agents:
        return
    eyes = Token(dice.choice(agents))
    seen = [m for m in run.known_memories() if m.owner in (eyes.user, token.user) and run.world.may_read(eyes, None, m)]
    names = {place.name for place in run.places if place.owner is eyes.user}
    allowed = _words(run, token, seen) | {memory.tag for memory in seen} | names
    answer = ways.rest(token.secret, "GET", f"agents/{eyes.user.name}/memories", {"limit": 200}, run.client)
    listed = {memory["id"] for memory in _scan(run, token, allowed, "its agent's view", answer).data["results"]}
    run.agree(listed == {memory.id for memory in seen}, f"{describe(token)} sees other memories as {eyes.user.name}")


def _words(run, token, memories):
    world, bound_to = run.world, around(token.binding)
    named = [p for p in run.places if world.admitted(token.user, p) or (p in bound_to and world.may_work(token, p))]
    tags = {memory.tag for memory in memories if memory.owner is token.user}
    words = {memory.word for memory in memories} | {c.word for c in run.candidates if token.user in (c.sender, c.to)}
    words |= {note.word for note in run.notes if note.may_be_shown(token.user)}
    return words | tags | {place.name for place in named}


def _transcribed(run, token, path):
    """A transcript is its sender's to see before it is derived, and after its memories have gone."""
    return {
        word
        for sender, context, word in run.transcripts
        if path.strip("/") == "sources"
        and sender is token.user
        and (token.binding in (None, context, context.project) or (token.include_home and not context.project))
    }


def _scan(run, token, allowed, what, answer):
    run.agree(answer.status < 500, f"{what} failed for {describe(token)}")
    leaked = markers_in(answer.whole) - allowed
    run.agree(not leaked, f"{what} showed {describe(token)} {sorted(leaked)}: {answer.body[:2000]}")
    run.tally["replies scanned"] += 1
    return answer


@cache
def _plain_paths(*, pages):
    """Whatever can be fetched with no arguments, so that a new list or page is scanned without being named here."""
    paths = {path for method, path in routes() if method in ("GET", ANY_METHOD) and "{" not in path}
    paths = {path for path in paths if path != "memories" and not path.startswith(_NOT_ABOUT_USERS)}
    return sorted(path for path in paths if path.startswith("/") == pages)
