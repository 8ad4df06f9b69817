"""How soon a PDF is recallable, how that grows with its size, and what it does to recall meanwhile."""

import time
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import cycle, islice

import httpx
from fpdf import FPDF

from benchmarks.client import Client
from benchmarks.core import chosen_core
from benchmarks.datasets import load_locomo, load_notes
from benchmarks.filler import Filler
from benchmarks.options import parser_for, positive
from benchmarks.report import Measure, Report, Table, progress
from benchmarks.timing import Timed, percentile, timed

LAST_WORDS = "The spare key to the boiler room hangs in locker 4417."
IDLE_RECALLS = 100
PAUSE_SECONDS = 0.1


@dataclass(frozen=True)
class Run:
    pages: int
    seconds: float
    memories: int
    progress_steps: int
    recalls: list[Timed[object]]


def make_pdf(notes: Iterator[str], pages: int, words: int) -> bytes:
    document = FPDF()
    document.set_font("Helvetica", size=9)
    for _ in range(pages):
        document.add_page()
        written = 0
        while written < words:
            paragraph = " ".join(islice(notes, 2)).encode("latin-1", "ignore").decode("latin-1")
            document.multi_cell(0, 4, paragraph, new_x="LMARGIN", new_y="NEXT", align="L")
            written += len(paragraph.split())
    document.multi_cell(0, 4, LAST_WORDS)
    return bytes(document.output())


def recall_once(reader: Client, questions: Iterator[str]) -> Timed[object]:
    time.sleep(PAUSE_SECONDS)
    return timed(reader.recall)(next(questions))


def ingest(url: str, writer: Client, pdf: bytes, pages: int, reader: Client, questions: Iterator[str]) -> Run:
    start, recalls, steps = time.perf_counter(), [], set()
    headers = {"Authorization": f"Bearer {writer.token}"}
    source = httpx.post(f"{url}/api/v1/artifacts", files={"file": pdf}, headers=headers).raise_for_status().json()
    while source["status"] == "pending":
        recalls.append(recall_once(reader, questions))
        source = writer.get(f"sources/{source['id']}")
        steps.add(source["passages_derived"])
    seconds = time.perf_counter() - start
    if not any("4417" in hit["text"] for hit in writer.recall("Where is the spare key to the boiler room?")):
        raise RuntimeError(f"The last page is not recalled. The source is {source['status']}: {source['error']}")
    return Run(pages, seconds, source["passages"], len(steps), recalls)


def main() -> None:
    parser = parser_for(__doc__, "locomo", "notes")
    parser.add_argument("--pages", type=positive, default=300, help="of the larger PDF; the smaller has a tenth")
    parser.add_argument("--words", type=positive, default=300, help="at least this many on a page")
    options = parser.parse_args()
    notes, filler = load_notes(options.notes), Filler(load_locomo(options.locomo)).notes()
    questions = cycle(question.text for question in notes.questions)
    pdfs = {pages: make_pdf(filler, pages, options.words) for pages in (max(1, options.pages // 10), options.pages)}
    with chosen_core() as core:
        reader = core.add_user("reader")
        reader.remember_all(list(notes.facts.values()))
        progress("Warming the worker, then timing recall while nothing else runs")
        ingest(core.url, core.add_user("writer"), make_pdf(filler, 1, options.words), 1, reader, questions)
        idle = [recall_once(reader, questions) for _ in range(IDLE_RECALLS)]
        runs = [ingest(core.url, core.add_user("writer"), pdf, n, reader, questions) for n, pdf in pdfs.items()]
    small, large = runs[0], runs[-1]
    measures = [
        Measure(f"{large.pages} pages until the last is recallable, s", large.seconds, at_most=large.pages / 10),
        Measure("Time for ten times the pages, ratio", large.seconds / small.seconds, at_most=11),
        Measure("Recall p95 when idle, ms", percentile(95, idle)),
        Measure("Recall p95 meanwhile, ratio", percentile(95, large.recalls) / percentile(95, idle), at_most=3),
    ]
    rows = [(run.pages, run.memories, run.progress_steps, run.seconds) for run in runs]
    Report("Artifacts", measures, [Table(("Pages", "Memories", "Steps seen", "Seconds"), rows)]).publish(options.json)


if __name__ == "__main__":
    main()
