from tests.access.machine.run import pick, sentence
from tests.access.machine.steps.accounts import add_agent, issuers
from tests.access.machine.steps.grants import lendable
from tests.access.model import Grant, Memory, Place, around


def hand_off(run, dice):
    token = pick(dice, [t for t in run.live_tokens() if any(run.holds(t, m) for m in run.world.memories)])
    original = pick(dice, [m for m in run.known_memories() if run.holds(token, m)], run.known_memories())
    to = pick(dice, run.colleagues(token.user))
    context = dice.choice([None, *(place for place in run.workplaces(token) if place.is_context)])
    seconds, words = dice.choice([None, 60]), [run.word("memory") for _ in range(dice.randrange(2))]
    allowed = token.shares and run.holds(token, original)
    allowed &= not context or (run.landing(token, context)[1] and run.world.is_open(context))
    fields = {"memories": [original.id], "notes": [sentence(word) for word in words], "ttl_seconds": seconds}
    made = run.attempt(token, allowed, "POST", "handoffs", to=to.name, context=context and context.id, **fields)
    if not made:
        return
    copy = Memory(token.user, original.project, original.context, "private", "snapshot", original)
    snapshots = [run.add(run.world.memories, copy, word=original.word, tag=None)]
    snapshots += [run.add_memory(token.user, context or token.binding, "private", "snapshot", word=w) for w in words]
    for snapshot, snapshot_id in zip(snapshots, made["memories"], strict=True):
        snapshot.id, pin = snapshot_id, context if to.parent else None
        lent = Grant(token.user, to, snapshot, pin, run.world.now + (seconds or 600), ends_with=context)
        run.add(run.world.grants, lent, id=made["id"])
    run.tally["hand-offs"] += 1


def delegate_task(run, dice):
    def offers(token):
        return [m for m in run.known_memories() if run.holds(token, m) or lendable(run, token.user, m)]

    token = pick(dice, [token for token in issuers(run) if offers(token)])
    memory, at = pick(dice, offers(token), run.known_memories()), dice.choice([None, *run.workplaces(token)])
    here = around(at) | around(token.binding)
    parents = [grant for grant in lendable(run, token.user, memory) if not grant.pin or grant.pin in here]
    allowed = token.shares and not (token.binding and token.binding.is_context) and run.landing(token, None)[1]
    allowed &= run.world.may_read(token, at, memory, "all") and (memory.owner is token.user or bool(parents))
    seconds = dice.choice([120, 3600])
    made = run.attempt(token, allowed, "POST", "tasks", at=at, name="job", memories=[memory.id], ttl_seconds=seconds)
    if not made:
        return
    until, project = min(run.world.now + seconds, token.until), next((p for p in here if not p.is_context), None)
    context = Place(token.user, True, project, until=until)
    agent = add_agent(run, token.user, made["agent"], made["token"], shares=False, binding=context, until=until).user
    run.add(run.places, context, id=made["context"], name=made["agent"], agent=agent)
    # Of several grants that would do, the loan hangs on the oldest.
    run.add(
        run.world.grants, Grant(token.user, agent, memory, context, until, parent=next(iter(parents), None)), id=None
    )
    run.tally["tasks"] += 1
    run.tally["loans"] += bool(parents)


STEPS = [hand_off, delegate_task]
