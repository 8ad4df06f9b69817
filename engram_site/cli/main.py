"""The `engram` command. A command's module is imported only when it runs, so that client commands start fast."""

import pkgutil
from typing import Any

import click

from engram_site.core.errors import CoreError

COMMANDS = {
    "serve": "engram_site.cli.serve:serve",
    "status": "engram_site.cli.status:status",
    "stop": "engram_site.cli.stop:stop",
    "run": "engram_site.cli.run:run",
    "doctor": "engram_site.cli.doctor:doctor",
    "demo": "engram_site.cli.demo:demo",
    "remember": "engram_site.cli.keeping:remember",
    "recall": "engram_site.cli.recall:recall",
    "memories": "engram_site.cli.memories:memories",
    "conversation": "engram_site.cli.keeping:conversation",
    "upload": "engram_site.cli.artifacts:upload",
    "artifacts": "engram_site.cli.artifacts:artifacts",
    "ask": "engram_site.cli.chat:ask",
    "brief": "engram_site.cli.briefs:brief",
    "check": "engram_site.cli.briefs:check",
    "correct": "engram_site.cli.revision:correct",
    "retire": "engram_site.cli.revision:retire",
    "feedback": "engram_site.cli.revision:feedback",
    "history": "engram_site.cli.revision:history",
    "checkup": "engram_site.cli.health:checkup",
    "notes": "engram_site.cli.notes:notes",
    "repo": "engram_site.cli.repo:repo",
    "inbox": "engram_site.cli.inbox:inbox",
    "suggest": "engram_site.cli.inbox:suggest",
    "reflect": "engram_site.cli.inbox:reflect",
    "share": "engram_site.cli.sharing:share",
    "shares": "engram_site.cli.sharing:shares",
    "revoke": "engram_site.cli.sharing:revoke",
    "reads": "engram_site.cli.sharing:reads",
    "handoff": "engram_site.cli.sharing:handoff",
    "import": "engram_site.cli.imports:import_",
    "imports": "engram_site.cli.imports:imports",
    "export": "engram_site.cli.exports:export",
    "vault": "engram_site.cli.vault:vault",
    "wallet": "engram_site.cli.wallets:wallet",
    "trail": "engram_site.cli.trail:trail",
    "verify": "engram_site.cli.verify:verify",
    "task": "engram_site.cli.tasks:task",
    "project": "engram_site.cli.projects:project",
    "context": "engram_site.cli.contexts:context",
    "agent": "engram_site.cli.agents:agent",
    "tokens": "engram_site.cli.tokens:tokens",
    "whoami": "engram_site.cli.members:whoami",
    "members": "engram_site.cli.members:members",
    "invitations": "engram_site.cli.members:invitations",
    "login": "engram_site.cli.login:login",
    "logout": "engram_site.cli.login:logout",
    "backup": "engram_site.cli.backup:backup",
    "restore": "engram_site.cli.backup:restore",
    "reindex": "engram_site.cli.reindex:reindex",
    "setup": "engram_site.cli.setup:setup",
    "mcp": "engram_site.cli.mcp:mcp",
    "hook": "engram_site.cli.hook:hook",
    "user": "engram_site.cli.accounts:user",
    "token": "engram_site.cli.accounts:token",
}


class LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return pkgutil.resolve_name(COMMANDS[cmd_name]) if cmd_name in COMMANDS else None

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except CoreError as error:
            raise click.ClickException(str(error)) from error


@click.group(cls=LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="engram")
def main() -> None:
    """Engram: shared memory for people and their AI agents."""
