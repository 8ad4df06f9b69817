"""`engram reindex`: the operator changes the embedding model."""

import click

from engram_site.cli.operator import as_operator


@click.command()
@click.option(
    "--model",
    metavar="NAME",
    help="Hub name, folder or URL#MODEL. Default: ENGRAM_EMBEDDING_MODEL, else the one in use.",
)
def reindex(model: str | None) -> None:
    """Build the search index again, while recall keeps working."""
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    from memories.embedding.files import ModelUnavailable

    display = Progress(*Progress.get_default_columns(), MofNCompleteColumn(), console=Console(stderr=True))
    bars = {}

    def show(stage: str, done: int, total: int) -> None:
        if stage not in bars:
            bars[stage] = display.add_task(stage, total=total or None)
        display.update(bars[stage], completed=done)

    with as_operator(), display:
        from memories.index import reindexing

        try:
            in_use = reindexing.reindex(model, show)
        except ModelUnavailable as error:
            raise click.ClickException(str(error)) from error
    click.echo(f"Recall now uses {in_use}.")
