from accounts.tenancy import current_organization_id
from memories.models import Memory
from memories.tasks import derive_source
from tests.access.machine import endings
from tests.access.machine.run import naming, pick, sentence

EXPOSURES = ["private", "context", "project"]


def _narrowest(place):
    return "private" if not place else "context" if place.is_context else "project"


def _check_audience(run, memory, reply):
    expected = sorted(user.name for user in run.world.audience(memory))
    run.agree(reply["visible_to"] == expected, f"visible_to is {reply['visible_to']}, and the model says {expected}")


def remember(run, dice, token=None, place=None, exposure=None):
    token = token or pick(dice, run.live_tokens(), run.tokens)
    place = place or pick(dice, [None, *run.workplaces(token) * 2], run.places)
    exposure, word, tag = exposure or dice.choice([None, *EXPOSURES]), run.word("memory"), run.word("tag")
    target, allowed = run.landing(token, place)
    fields = {"note": sentence(word), "exposure": exposure, "tags": [tag], "metadata": {"key": tag}, "intent": tag}
    if kept := run.attempt(token, allowed, "POST", "remember", **fields, **naming(place)):
        known = {"id": kept["memories"][0]["id"], "word": word, "tag": tag}
        _check_audience(run, run.add_memory(token.user, target, exposure or _narrowest(target), **known), kept)
        run.tally["memories"] += 1


def queue_conversation(run, dice):
    token = pick(dice, [t for t in run.live_tokens() if any(place.is_context for place in run.workplaces(t))])
    context = pick(dice, [place for place in run.workplaces(token) if place.is_context])
    exposure, word = dice.choice([None, *EXPOSURES]), run.word("memory")
    fields = {"messages": [{"speaker": "Someone", "text": sentence(word)}], "exposure": exposure}
    if source := run.attempt(
        token, run.landing(token, context)[1], "POST", "conversations", context=context.id, **fields
    ):
        run.add_memory(token.user, context, exposure or "context", "queued", word=word, source=source["id"])
        run.transcripts.append((token.user, context, word))


def run_queued_task(run, dice):
    """Whatever happened to its place, its owner and their grants since it was queued."""
    memory = pick(dice, [memory for memory in run.world.memories if memory.kind == "queued"])
    caller = memory.owner.lineage()[-1].caller
    with caller.tenant():
        derive_source(current_organization_id(), memory.source)
        memory.id, memory.kind = str(Memory.objects.get(text=sentence(memory.word)).id), "kept"
    run.history.append(f"A worker derives {memory.word}")
    run.tally["queued tasks run"] += 1


def _memory_and_owner(run, dice):
    lent = [grant.on for grant in run.world.grants if grant.parent and not grant.on.retired]
    memory = pick(dice, [*run.known_memories(), *lent * 3])
    token = pick(dice, [token for token in run.live_tokens() if token.user is memory.owner], run.tokens)
    return memory, token, run.holds(token, memory)


def change_exposure(run, dice):
    memory, token, allowed = _memory_and_owner(run, dice)
    exposure = dice.choice([exposure for exposure in EXPOSURES if exposure != memory.exposure])
    allowed &= token.shares or EXPOSURES.index(exposure) < EXPOSURES.index(memory.exposure)
    if changed := run.attempt(token, allowed, "PATCH", f"memories/{memory.id}", exposure=exposure):
        memory.exposure = exposure
        _check_audience(run, memory, changed)
        run.tally["exposure changes"] += 1


def delete_memory(run, dice):
    memory, token, allowed = _memory_and_owner(run, dice)
    if run.attempt(token, allowed and token.shares, "DELETE", f"memories/{memory.id}"):
        endings.erase(run, lambda other: other is memory)
        run.tally["memories deleted"] += 1


STEPS = [remember, queue_conversation, run_queued_task, change_exposure, delete_memory]
