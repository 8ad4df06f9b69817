from collections.abc import Iterator

import click
from engram_client import Engram

from engram_site.cli import display
from engram_site.cli.client import ListsByDefault, answers, confirm, limit_option, place_options, yes_option
from engram_site.cli.display import Json
from engram_site.connect.places import named_project
from engram_site.connect.text import one_line


def show_agent(shown: Json) -> Iterator[str]:
    yield one_line(f"{shown['name']} is {shown['status']}.")
    if "token" in shown:
        yield display.secret(shown)


@click.group(cls=ListsByDefault)
def agent() -> None:
    """Manage agents that have an identity and a memory of their own."""


@agent.command("list")
@click.option("--removed", is_flag=True, help="Those whose memories are archived for you.")
@answers(display.as_table("name", "status", "parent", "created_at", empty="No agents."))
def list_agents(engram: Engram, removed: bool) -> Iterator[Json]:
    """Your agents and their sub-agents."""
    return engram.agents(removed=removed)


@agent.command()
@click.argument("name")
@answers(show_agent)
def create(engram: Engram, name: str) -> Json:
    """Make an agent and print its token. It can read nothing of yours until you share."""
    return engram.create_agent(name)


@agent.command()
@click.argument("name")
@place_options
@limit_option
@answers(display.memory_list)
def view(engram: Engram, name: str, project: str | None, context: str | None, limit: int | None) -> Iterator[Json]:
    """What an agent can read of its own memories and of yours. Default: the newest 50."""
    within = project and named_project(engram, project)
    return engram.agent_memories(name, project=within, context=context, limit=limit or 50)


@agent.command()
@click.argument("name")
@answers(show_agent)
def pause(engram: Engram, name: str) -> Json:
    """Stop an agent and its sub-agents from the next request."""
    return engram.pause_agent(name)


@agent.command()
@click.argument("name")
@answers(show_agent)
def resume(engram: Engram, name: str) -> Json:
    """Let a paused agent work again."""
    return engram.resume_agent(name)


@agent.command()
@click.argument("name")
@yes_option
@answers(show_agent)
def remove(engram: Engram, name: str, yes: bool) -> Json:
    """End an agent and every grant to or from it. Its memories are archived for you."""
    confirm(f"Remove the agent {name} and its sub-agents?", yes)
    return engram.remove_agent(name)
