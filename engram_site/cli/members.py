"""`engram whoami`, `members` and `invitations`."""

from collections.abc import Iterator

import click
from engram_client import Engram

from engram_site.cli import display
from engram_site.cli.client import ListsByDefault, answers
from engram_site.cli.display import Json
from engram_site.connect.text import one_line

_IDENTITY = ("name", "kind", "responsible", "organization", "admin", "url", "token_label", "abilities")
_MEMBER = ("name", "kind", "status", "admin", "responsible")


def show_member(member: Json) -> Iterator[str]:
    return display.fields(member, _MEMBER)


@click.command()
@answers(lambda me: display.fields(me, [*_IDENTITY, "bound_project", "bound_context"]))
def whoami(engram: Engram) -> Json:
    """Show who you are, on which server, and what your token may do."""
    return {**engram.whoami(), "url": engram.url}


@click.group(cls=ListsByDefault)
def members() -> None:
    """List your organization's people and agents. Admins also manage them."""


@members.command("list")
@answers(display.as_table(*_MEMBER, empty="No members."))
def list_members(engram: Engram) -> Iterator[Json]:
    """Those whom you can share with."""
    return engram.users()


@members.command()
@click.argument("name")
@answers(show_member)
def disable(engram: Engram, name: str) -> Json:
    """Stop a person's tokens, sessions and agents. What they shared stays readable."""
    return engram.disable_person(name)


@members.command()
@click.argument("name")
@answers(show_member)
def enable(engram: Engram, name: str) -> Json:
    """Let a disabled person back in."""
    return engram.enable_person(name)


@members.command()
@click.argument("name")
@click.option("--remove", is_flag=True, help="Take the role away.")
@answers(show_member)
def admin(engram: Engram, name: str, remove: bool) -> Json:
    """Make a person an admin."""
    return engram.set_admin(name, not remove)


@members.command("end-shares")
@click.argument("name")
@answers(lambda reply: f"Ended {display.counted(reply['ended'], 'grant', 'grants')}.")
def end_shares(engram: Engram, name: str) -> Json:
    """End all that a disabled person and their agents shared."""
    return engram.end_shares(name)


@click.group(cls=ListsByDefault)
def invitations() -> None:
    """Invite people to your organization (admins only)."""


@invitations.command("list")
@answers(display.as_table("id", "name", "admin", "expires_at", empty="No open invitations."))
def list_invitations(engram: Engram) -> Iterator[Json]:
    """The invitations that are still open."""
    return engram.invitations()


def show_invitation(made: Json) -> Iterator[str]:
    yield f"Send {one_line(made['name'])} this link. It works once, until {display.when(made['expires_at'])}:"
    yield one_line(made["url"])


@invitations.command()
@click.argument("name")
@click.option("--admin", is_flag=True, help="They join as an admin.")
@answers(show_invitation)
def create(engram: Engram, name: str, admin: bool) -> Json:
    """Print a link with which a new person joins and chooses a password."""
    return engram.invite(name, admin=admin)


@invitations.command()
@click.argument("id")
@answers(lambda reply: "The link no longer works.")
def withdraw(engram: Engram, id: str) -> Json:
    """Make an invitation's link stop working."""
    engram.withdraw_invitation(id)
    return {"id": id}
