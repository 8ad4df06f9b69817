from tests.access.machine.run import pick


def retire_or_restore(run, dice):
    retired = [memory for memory in run.world.memories if memory.retired]
    if retired and dice.random() < 0.6:
        memory = dice.choice(retired)
        owners = [token for token in run.live_tokens() if token.user is memory.owner and not token.binding]
        if run.attempt(pick(dice, owners), True, "POST", f"memories/{memory.id}/restore"):
            memory.retired = False
        return
    memory = pick(dice, run.known_memories())
    token = pick(dice, [token for token in run.live_tokens() if token.user is memory.owner], run.tokens)
    if run.attempt(token, run.holds(token, memory), "POST", f"memories/{memory.id}/retire"):
        memory.retired = True
        run.tally["retirements"] += 1


STEPS = [retire_or_restore]
