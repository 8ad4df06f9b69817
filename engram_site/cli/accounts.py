"""The operator's commands on people and their tokens."""

import json
import sys

import click

from engram_site.cli.operator import as_operator

organization_option = click.option("--org", "organization", help="The organization. Default: the first one.")
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


@click.group()
def user() -> None:
    """Add people and let them sign in (operator only)."""


@user.command("add")
@click.argument("name")
@organization_option
@click.option("--admin", is_flag=True, help="Let them manage the organization's accounts.")
@json_option
def add_user(name: str, organization: str | None, admin: bool, as_json: bool) -> None:
    """Create a person, and the organization if it is new."""
    with as_operator():
        from actions import operator

        person = operator.add_person(name, organization, admin=admin)
    if as_json:
        click.echo(json.dumps({"id": str(person.id), "name": person.name, "token": person.token}))
    else:
        click.echo(f"Added {person.name}. Their token, shown only now:\n{person.token}")
        click.echo("For a browser, `engram user link` makes a sign-in link.")


@user.command()
@click.argument("name")
@organization_option
@json_option
def link(name: str, organization: str | None, as_json: bool) -> None:
    """Print a sign-in link that works once."""
    with as_operator() as home:
        from actions import operator

        url = home.url + operator.sign_in_path(name, organization)
    click.echo(json.dumps({"url": url}) if as_json else url)


@user.command()
@click.argument("name")
@organization_option
def password(name: str, organization: str | None) -> None:
    """Set a person's password. It is asked for, or read from a pipe."""
    with as_operator():
        from actions import operator

        operator.set_password(name, organization, read_password())
    click.echo("The password is set.")


def read_password() -> str:
    if sys.stdin.isatty():
        return str(click.prompt("Password", hide_input=True, confirmation_prompt=True))
    return sys.stdin.readline().removeprefix("\ufeff").rstrip("\r\n")


@click.group()
def token() -> None:
    """Issue tokens (operator only)."""


@token.command("add")
@click.argument("name")
@organization_option
@click.option("--approve", is_flag=True, help="Add the ability to approve proposals.")
@json_option
def add_token(name: str, organization: str | None, approve: bool, as_json: bool) -> None:
    """Print a new token for a user. It is shown only now."""
    with as_operator():
        from actions import operator

        secret = operator.add_token(name, organization, approve=approve)
    click.echo(json.dumps({"token": secret}) if as_json else secret)
