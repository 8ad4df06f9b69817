"""Every verb through REST, MCP, the command line and a page, for a small store and for that of `benchmarks.scale`."""

import json
import tempfile
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from functools import partial
from itertools import islice
from operator import call
from pathlib import Path
from subprocess import CalledProcessError

from benchmarks.core import core_at, temporary_core
from benchmarks.datasets import load_locomo
from benchmarks.filler import Filler
from benchmarks.options import parser_for, positive
from benchmarks.report import Measure, Report, Table, progress
from benchmarks.scale import NEEDLE, small_user
from benchmarks.timing import Timed, interleaved, percentile, timed
from benchmarks.verbs.catalogue import VERBS, Verb
from benchmarks.verbs.scene import Scene
from benchmarks.verbs.ways import Ways, offered

WAYS = ("REST", "MCP", "CLI", "Page")
# Milliseconds, by way and size.
Medians = dict[str, dict[str, float]]


def time_verb(verb: Verb, users: Mapping[str, Ways], times: int) -> Medians:
    """A process costs as much as ten requests, so a command is run half as often."""
    progress(verb.name)
    counts = {way: (times + 1) // 2 if way == "CLI" else times for way in offered(verb)}
    return {way: time_way(verb, way, users, 1 if verb.whole_store else count) for way, count in counts.items()}


def time_way(verb: Verb, way: str, users: Mapping[str, Ways], count: int) -> dict[str, float]:
    """The sizes take turns. Empty if a call failed, so that the rest of the table is still made."""

    def once(ways: Ways, turn: int) -> Timed[object]:
        made = timed(call)(ways.ready(way, verb))
        ways.scene.wait_for_worker()
        return made

    try:
        calls = interleaved({size: partial(once, ways) for size, ways in users.items()}, range(count), block=1)
    except (RuntimeError, CalledProcessError) as error:
        progress(f"{verb.name} failed by {way}: {error}")
        return {}
    return {size: percentile(50, made) for size, made in calls.items()}


def cell(medians: Mapping[str, float] | None) -> str:
    return "-" if medians is None else " / ".join(f"{ms:,.0f}" for ms in medians.values()) or "FAILED"


def report(size: int, small: int, results: Sequence[tuple[Verb, Medians]], left: int) -> Report:
    rows = [(verb.name, *(cell(medians.get(way)) for way in WAYS)) for verb, medians in results]
    growth = {
        f"{verb.name} by {way}": ms["large"] / ms["small"]
        for verb, medians in results
        for way, ms in medians.items()
        if ms and not verb.whole_store
    }
    worst = sorted(growth, key=growth.__getitem__, reverse=True)[:5]
    measures = [Measure(f"Large over small: {name}", growth[name]) for name in worst]
    measures.append(Measure("Memories that the large user gained or lost", abs(left), at_most=0))
    failed = sum(not ms for _, medians in results for ms in medians.values())
    measures.append(Measure("Cells whose call failed", failed, at_most=0))
    title = f"Verbs: median ms with {small:,} / {size:,} memories"
    return Report(title, measures, [Table(("Verb", *WAYS), rows)])


def main() -> None:
    parser = parser_for(__doc__, "locomo")
    parser.add_argument("home", type=Path, help="what `benchmarks.scale --home` was given")
    parser.add_argument("--times", type=positive, default=5, help="how often to time each")
    parser.add_argument("--only", nargs="+", choices=[verb.name for verb in VERBS], metavar="VERB", help="time these")
    options = parser.parse_args()
    if not (options.home / "scale.json").is_file():
        parser.error(f"load it first: python -m benchmarks.scale --home {options.home}")
    kept, talks = json.loads((options.home / "scale.json").read_text()), load_locomo(options.locomo)
    needle = talks[NEEDLE]
    questions = [question.text for talk in talks for question in islice(talk.questions, 0, None, 5)]
    with ExitStack() as stack:
        large, small = stack.enter_context(core_at(options.home.resolve())), stack.enter_context(temporary_core())
        large.organization, folder = kept["organization"], Path(stack.enter_context(tempfile.TemporaryDirectory()))
        people = {"small": (small, small_user(small, needle)), "large": (large, large.sign_in(kept["user"]))}
        # The large user's notes are in other conversations' words, so none of these is merged into one of those.
        scenes = {size: Scene(*person, Filler([needle]).notes(), questions, folder) for size, person in people.items()}
        users, before = {size: Ways(scene) for size, scene in scenes.items()}, scenes["large"].memory_count()
        with scenes["large"].restored():
            chosen = [verb for verb in VERBS if verb.name in (options.only or [verb.name])]
            results = [(verb, time_verb(verb, users, options.times)) for verb in chosen]
            progress("Putting the store back")
        left = scenes["large"].memory_count() - before
    report(kept["size"], len(needle.messages), results, left).publish(options.json)


if __name__ == "__main__":
    main()
