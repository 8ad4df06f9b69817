"""The state machine: every step in steps/ is a rule, and Engram must agree with the model after each."""

from collections import Counter
from contextlib import ExitStack, suppress
from functools import partial
from itertools import cycle

import hypothesis
import time_machine
from hypothesis import HealthCheck, Phase, strategies
from hypothesis.stateful import RuleBasedStateMachine, initialize, rule, run_state_machine_as_test

from engram_site.topics import gather
from tests.access.machine import steps
from tests.access.machine.comparing import compare_everyone
from tests.access.machine.opening import open_world
from tests.access.machine.run import START, NothingToDo, Run
from tests.access.machine.scanning import scan_someone
from tests.access.replay.rows import undone

DICE = strategies.randoms(use_true_random=True)


STEPS = list(gather(steps.__name__, "STEPS"))


class Sharing(RuleBasedStateMachine):
    tally: Counter
    crowd: int
    scanning: float

    def __init__(self):
        super().__init__()
        self.cleanup = ExitStack()

    @initialize(dice=DICE)
    def open(self, dice):
        self.cleanup.enter_context(undone())
        self.run = Run(self.cleanup.enter_context(time_machine.travel(START, tick=False)), self.tally)
        self.rota = cycle(dice.sample(STEPS, len(STEPS)))
        self.take(partial(open_world, crowd=self.crowd), dice)

    def take(self, step, dice):
        with suppress(NothingToDo):
            step(self.run, dice)
            compare_everyone(self.run, dice)
            if dice.random() < self.scanning:
                scan_someone(self.run, dice)
            self.tally["steps"] += 1

    def teardown(self):
        self.cleanup.close()


def _as_rule(step):
    def take(self, dice):
        self.take(step, dice)
        # Hypothesis leaves many rules out of each run. A rota beside its choices lets a few runs meet them all.
        self.take(next(self.rota), dice)

    take.__name__ = step.__name__
    return rule(dice=DICE)(take)


def explore(*, seed, runs, steps_each, crowd=0, scanning=1, shrink=False):
    """Raises `Disagreement` with the requests that led to it. Otherwise returns what happened, counted.

    Each run starts with `crowd` more memories, and replies are scanned after the `scanning` share of its steps.
    """
    rules = {step.__name__: _as_rule(step) for step in STEPS}
    machine = type("Sharing", (Sharing,), {"tally": Counter(), "crowd": crowd, "scanning": scanning, **rules})
    settings = hypothesis.settings(
        max_examples=runs,
        stateful_step_count=steps_each,
        phases=[Phase.generate, *([Phase.shrink] if shrink else [])],
        database=None,
        deadline=None,
        report_multiple_bugs=False,
        suppress_health_check=list(HealthCheck),
    )
    run_state_machine_as_test(hypothesis.seed(seed)(machine), settings=settings)
    return machine.tally
