import click

from engram_site.connect import hooks


@click.command(context_settings={"ignore_unknown_options": True})
@click.argument("arguments", nargs=-1, metavar="EVENT [--tool NAME]")
def hook(arguments: tuple[str, ...]) -> None:
    """Handle a Claude Code hook: SessionStart, UserPromptSubmit or SessionEnd."""
    hooks.main(arguments)
