"""Letting an OAuth client, such as a web connector, use your memory over MCP."""

from collections.abc import Sequence

from accounts import connections
from accounts.actor import Actor
from accounts.models import Token
from actions.base import action
from actions.tokens import create_token


@action()
def allow_connection(
    actor: Actor,
    *,
    terms: connections.CodeTerms,
    label: str,
    abilities: Sequence[str],
    project: str | None = None,
    include_home: bool = False,
) -> str:
    """The code that the client redeems. The connection is listed and revoked as a token."""
    made = create_token(actor, label=label, abilities=abilities, project=project, include_home=include_home)
    return connections.begin(Token.objects.get(id=made.id), terms)
