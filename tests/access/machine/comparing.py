"""After each step: what every token reads, in every place where it may work, against the model."""

from accounts.errors import NotFound, Unauthenticated
from accounts.sql import fetch
from accounts.tokens import authenticated
from sharing.places import working
from sharing.readable import readable
from tests.access.machine.run import describe, naming


def compare_everyone(run, dice):
    for token in list(run.tokens):
        try:
            with authenticated(token.secret) as actor:
                run.agree(run.world.works(token), f"{describe(token)} still gets in")
                _compare_token(run, dice, token, actor)
        except Unauthenticated:
            run.agree(not run.world.works(token), f"{describe(token)} is shut out")


def _compare_token(run, dice, token, actor):
    workplaces = run.workplaces(token)
    for place in [None, *workplaces]:
        _compare_view(run, token, actor, place, "here")
    if dice.random() < 0.5:
        _compare_view(run, token, actor, dice.choice([None, *(p for p in workplaces if p.is_context)]), "all")
    elif token.include_home or not token.binding:
        _compare_view(run, token, actor, None, "home")
    if closed_doors := [place for place in run.places if place not in workplaces]:
        place = dice.choice(closed_doors)
        run.agree(_reads(actor, naming(place)) is None, f"{describe(token)} can work in {place.name}")


def _compare_view(run, token, actor, place, breadth):
    memories = [memory for memory in run.world.memories if memory.id]
    expected = {memory.id: memory for memory in memories if run.world.may_read(token, place, memory, breadth)}
    found = _reads(actor, naming(place) | ({} if breadth == "here" else {"project": breadth}))
    who = f"{describe(token, place)} ({breadth})"
    run.agree(found is not None, f"{who} cannot work there")
    words = {memory.id: memory.word for memory in memories}
    run.agree(found <= set(expected), f"{who} reads too much: {[words.get(i, i) for i in found - set(expected)]}")
    run.agree(found >= set(expected), f"{who} reads too little: {[words[i] for i in set(expected) - found]}")
    run.tally["comparisons"] += len(memories)
    run.tally["comparisons that found a memory readable"] += len(expected)
    run.tally["comparisons that found a memory borrowed"] += sum(m.owner is not token.user for m in expected.values())


def _reads(actor, where):
    try:
        placed = working(actor, **where, allow_all=True)
    except NotFound:
        return None
    allowed = readable(placed)
    return {
        row[0] for row in fetch(f"SELECT id::text FROM memories_memory m WHERE {allowed.where('m')}", allowed.params)
    }
