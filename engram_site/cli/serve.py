import os

import click

from engram_site.cli.operator import as_operator
from engram_site.cli.registration import offer_project_here
from engram_site.core import preparation
from engram_site.core.home import DEFAULT_HOST, DEFAULT_PORT, Home, settings_in_environment
from memories.embedding.files import full_name


@click.command()
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    envvar="ENGRAM_PORT",
    help=f"Default: the last one used, at first {DEFAULT_PORT}. 0 takes any free port.",
)
@click.option("--host", envvar="ENGRAM_HOST", help=f"The address to listen on. Default: {DEFAULT_HOST}.")
@click.option("--foreground", is_flag=True, help="Stay attached, show the logs, and stop the core on exit.")
def serve(port: int | None, host: str | None, foreground: bool) -> None:
    """Start the core unless it is running, and print its URL and a sign-in link."""
    from engram_site.core import lifecycle, processes, upgrade

    home = Home.current()
    home.create()
    if model := os.environ.get("ENGRAM_EMBEDDING_MODEL"):
        os.environ["ENGRAM_EMBEDDING_MODEL"] = full_name(model)  # The core works in another folder.
    with lifecycle.turn(home):
        if not processes.is_running(home):
            supervisor = lifecycle.start(home, host=host, port=port, foreground=foreground)
        elif foreground:
            raise click.ClickException(f"The core is already running at {home.url}. Run `engram stop` first.")
        else:
            adopt_running_settings(home, host, port)
            if upgrade.is_due(home):
                lifecycle.restart(home)
    lifecycle.await_ready(home)
    announce(home)
    if not foreground:
        offer_project_here(home)
    if foreground and not lifecycle.attend(home, supervisor):
        raise click.ClickException(f"The core's supervisor ended unexpectedly. See {home.logs / 'supervisor.log'}.")


def adopt_running_settings(home: Home, host: str | None, port: int | None) -> None:
    """Say which of the caller's wishes the running core does not meet, and drop them."""
    launch = home.launch()
    unmet = [name for name, value in settings_in_environment().items() if launch.environment.get(name) != value]
    for name in unmet:
        del os.environ[name]
    unmet += ["--host"] if host and host != launch.host else []
    unmet += ["--port"] if port and port != launch.port else []
    if unmet:
        click.echo(
            f"The core is already running with another {', '.join(unmet)}. To change that, run `engram stop` first.",
            err=True,
        )


def announce(home: Home) -> None:
    from accounts.errors import Refusal

    click.echo(f"Engram is running at {home.url}")
    if home.launch().host in ("0.0.0.0", "::") and not home.setting("ENGRAM_PUBLIC_URL"):
        click.echo("Other machines are refused until ENGRAM_PUBLIC_URL names the address that they use.", err=True)
    with as_operator():
        preparation.save_owner_token(home)
        try:
            click.echo(f"Sign in (the link works once): {home.url}{preparation.owner_sign_in_path()}")
        except Refusal as refusal:
            click.echo(f"No sign-in link: {refusal} Use `engram user link NAME`.", err=True)
