from collections.abc import Iterator
from typing import Any

import click
from engram_client import Engram

from engram_site.cli import display
from engram_site.cli.client import answers, limit_option, place_options, placed
from engram_site.cli.display import Json
from engram_site.cli.inputs import MEMORY_TYPE, Moment, listed, words_or_input


def show_recalled(recalled: Json) -> Iterator[str]:
    for hit in recalled["results"]:
        yield from display.memory(hit, f"score {hit['score']:.2f}")
        if "signals" in hit:
            signals = sorted(hit["signals"].items(), key=lambda signal: -abs(signal[1]))
            yield "  why: " + ", ".join(f"{name} {value:+.2f}" for name, value in signals if abs(value) >= 0.005)
    yield f"Confidence: {recalled['confidence']}." if recalled["results"] else "Nothing that you can read matches."


@click.command()
@click.argument("query", nargs=-1)
@place_options
@limit_option
@click.option("--type", type=MEMORY_TYPE)
@click.option("--tag", "tags", multiple=True, callback=listed, help="May be repeated.")
@click.option("--budget", "budget_tokens", type=click.IntRange(1), help="Fit the results in this many tokens.")
@click.option("--as-of", type=Moment(past=True), help="Recall what was believed then.")
@click.option("--explain", is_flag=True, help="Show each signal behind a score.")
@answers(show_recalled)
def recall(engram: Engram, query: tuple[str, ...], project: str | None, context: str | None, **how: Any) -> Json:
    """Find the memories that answer a question. `--project all` searches every project."""
    everywhere = (project or "").lower() == "all"
    there = placed(engram, None if everywhere else project, context)
    return there.recall(words_or_input(query, "question"), project="all" if everywhere else None, **how)
