from contextlib import nullcontext

import click

from engram_site.core.home import Home


@click.command()
def stop() -> None:
    """Stop every process of the core. The data stays."""
    from engram_site.core import lifecycle

    home = Home.current()
    home.require_own()
    with lifecycle.turn(home) if home.run.exists() else nullcontext():
        click.echo("Engram has stopped." if lifecycle.stop(home) else "Engram is not running.")
