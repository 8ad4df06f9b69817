"""Hindsight under as many clients. It is the one peer that is a server, and the fastest to search."""

import random
from collections import Counter
from functools import partial
from pathlib import Path

from benchmarks.load.population import Store
from benchmarks.load.traffic import MIX, Crowd, keep_busy
from benchmarks.peers.hindsight import Hindsight, hindsight
from benchmarks.peers.process import scratch_folder
from benchmarks.report import Measure, progress

MESSAGES_EACH = 250


def peers_rate(environments: Path, stores: list[Store], crowd: Crowd, clients: int, seconds: float) -> list[Measure]:
    """Searches without the reranker, and writes, in the proportion of the mix. It has no briefs or grants."""
    outcomes: Counter[bool] = Counter()
    chance = random.Random(0)

    def step(peer: Hindsight) -> None:
        user = chance.randrange(len(stores))
        try:
            if chance.uniform(0, MIX["recall"] + MIX["remember"]) < MIX["recall"]:
                peer.search(f"user-{user}", chance.choice(crowd.questions[user]))
            else:
                peer.write(f"user-{user}", chance.choice(crowd.notes))
        except (RuntimeError, OSError):
            outcomes[False] += 1
        else:
            outcomes[True] += 1

    progress("Loading Hindsight")
    with scratch_folder() as folder, hindsight(environments.resolve() / "hindsight", folder) as peer:
        for user, store in enumerate(stores):
            peer.add_user(f"user-{user}")
            peer.use_reranker(f"user-{user}", False)
            peer.load(f"user-{user}", store.messages[:MESSAGES_EACH])
            peer.search(f"user-{user}", crowd.questions[user][0])
        taken = keep_busy([partial(step, peer.on_another_connection()) for _ in range(clients)], seconds)
    held = sum(len(store.messages[:MESSAGES_EACH]) for store in stores)
    return [
        Measure(f"Hindsight with {held:,} memories: requests a second", outcomes[True] / taken),
        Measure("Hindsight: requests that failed", outcomes[False]),
    ]
