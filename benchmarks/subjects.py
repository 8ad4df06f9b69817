"""Recall time of one subject among ten and among very many, on two cores that take turns."""

from concurrent.futures import ProcessPoolExecutor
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
WRITERS = 2
BATCH = 250
# Every subject has a project and a context of these names, as the users of one application would.
PLACE = {"project": "app", "context": "chat"}


def populate(core: Core, subjects: int, facts: list[str]) -> Client:
    """The subject to measure, which has all the facts. Each of the others has one of them."""
    token = core.add_user("developer").post("tokens", label="chatbot", service=True)["token"]
    measured = Client(core.url, name="measured", token=token, as_subject=True)
    measured.post("projects", name=PLACE["project"])
    measured.remember_all(facts, **PLACE)
    batches = [range(start, min(start + BATCH, subjects)) for start in range(1, subjects, BATCH)]
    # One process can look into only one core.
    with ProcessPoolExecutor(WRITERS, get_context("spawn")) as writers:
        for added in writers.map(partial(_add_subjects, core, token, facts), batches):
            progress(f"{added:,} subjects")
        writers.submit(_settle, core).result()
    return measured


def _add_subjects(core: Core, token: str, facts: list[str], numbers: range) -> int:
    """Through the product's derivation, but with no requests, which would take several times as long."""
    with database_of(core):
        from accounts.actor import Actor
        from accounts.models import User
        from accounts.tokens import authenticated
        from memories.intake import keep_sources, new_source
        from memories.models import Channel, Context, Exposure, Project

        with authenticated(token, "measured") as first:
            users = User.objects.bulk_create(User(name=f"user-{n}", service_id=first.service_id) for n in numbers)
            projects = Project.objects.bulk_create(Project(owner=user, name=PLACE["project"]) for user in users)
            contexts = [Context(owner=project.owner, project=project, name=PLACE["context"]) for project in projects]
            for number, context in zip(numbers, Context.objects.bulk_create(contexts), strict=True):
                actor = Actor.of(context.owner)
                source = new_source(actor, Channel.REMEMBER, context.place, Exposure.CONTEXT)
                source.text = facts[number % len(facts)]
                if not keep_sources(actor, [source]):
                    raise RuntimeError(f"The note of subject {number} was not derived")
    return numbers.stop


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
