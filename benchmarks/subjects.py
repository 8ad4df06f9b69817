"""Recall time of one subject among ten and among very many, on two cores that take turns."""

from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from functools import partial
from multiprocessing import get_context

from benchmarks.client import Client
from benchmarks.core import Core, temporary_core
from benchmarks.datasets import Notes, load_notes
from benchmarks.inside import database_of, settle
from benchmarks.options import parser_for, positive
from benchmarks.report import Measure, Report, Table, progress
from benchmarks.timing import percentile, race

FEW = 10
WRITERS = 3
# Every subject has a project and a context of these names, as the users of one application would.
PLACE = {"project": "app", "context": "chat"}


def populate(core: Core, subjects: int, facts: list[str]) -> Client:
    """The subject to measure, which has all the facts. Each of the others has one of them."""
    token = core.add_user("developer").post("tokens", label="chatbot", service=True)["token"]

    def keep(number: int) -> Client:
        subject = Client(core.url, name=f"user-{number}", token=token, as_subject=True)
        subject.post("projects", name=PLACE["project"])
        subject.remember_all([facts[number % len(facts)]] if number else facts, **PLACE)
        return subject

    with ThreadPoolExecutor(WRITERS) as writers:
        for done, _ in enumerate(writers.map(keep, range(1, subjects)), 2):
            if done % 1000 == 0:
                progress(f"{done:,} subjects")
    measured = keep(0)
    # One process can look into only one core.
    with ProcessPoolExecutor(1, get_context("spawn")) as process:
        process.submit(_settle, core).result()
    return measured


def _settle(core: Core) -> None:
    with database_of(core):
        settle()


def measure(small: Core, large: Core, many: int, notes: Notes) -> Report:
    facts = list(notes.facts.values())
    subjects = {"few": populate(small, FEW, facts), "many": populate(large, many, facts)}
    questions = [question.text for question in notes.questions] * 3
    calls = race({among: partial(subject.recall, **PLACE) for among, subject in subjects.items()}, questions)
    median = {among: percentile(50, timed) for among, timed in calls.items()}
    rows = [(count, median[among], percentile(95, calls[among])) for among, count in (("few", FEW), ("many", many))]
    ratio = Measure(f"p50 among {many:,} over p50 among {FEW}", median["many"] / median["few"], at_most=1.3)
    return Report("One subject's recall", [ratio], [Table(("Subjects", "p50 ms", "p95 ms"), rows)])


def main() -> None:
    parser = parser_for(__doc__, "notes")
    parser.add_argument("--subjects", type=positive, default=10_000, help="how many the larger service has")
    options = parser.parse_args()
    with temporary_core() as small, temporary_core() as large:
        measure(small, large, options.subjects, load_notes(options.notes)).publish(options.json)


if __name__ == "__main__":
    main()
