from sharing.tasks import sweep_expired
from tests.access.machine import endings


def advance_time(run, dice):
    """The sweep does not run, since nothing may depend on it. Some steps land exactly on a deadline."""
    seconds = dice.choice([59, 60, 120, 600])
    standing = [grant for grant in run.world.grants if run.world.stands(grant)]
    run.world.now += seconds
    run.clock.shift(seconds)
    run.history.append(f"{seconds} seconds pass")
    run.tally["expiries"] += sum(not run.world.stands(grant) for grant in standing)


def sweep(run, dice):
    sweep_expired()
    run.history.append("The sweep runs")
    for place in run.places:
        if place.until <= run.world.now:
            endings.close(run, place)


STEPS = [advance_time, sweep]
