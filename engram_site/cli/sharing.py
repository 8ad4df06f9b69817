"""`engram share`, `shares`, `revoke`, `reads` and `handoff`."""

from collections.abc import Iterator
from typing import Any

import click
from engram_client import Engram

from engram_site.cli import display
from engram_site.cli.client import answers, limit_option, placed, project_option
from engram_site.cli.display import Json
from engram_site.cli.inputs import Duration, Moment, listed
from engram_site.connect.places import named_project
from engram_site.connect.text import one_line

memories_option = click.option(
    "--memory", "-m", "memories", metavar="ID", multiple=True, callback=listed, help="May be repeated."
)


def grant_table(grants: list[Json]) -> Iterator[str]:
    rows = [
        {
            **grant,
            "from": grant["grantor"],
            "what": f"{grant['grain']} {grant[grant['grain']] or grant['target']}",
            "pinned_to": grant["pin_context"] or grant["pin_project"],
            "may_delegate": grant["may_delegate"] or None,
        }
        for grant in grants
    ]
    return display.table(rows, ["id", "from", "to", "what", "pinned_to", "expires_at", "may_delegate", "reason"])


def show_shared(reply: Json) -> Iterator[str]:
    if "grants" in reply:
        yield from grant_table(reply["grants"])
        yield "`engram revoke ID` ends a grant."
        return
    yield f"{display.counted(reply['reached'])} would go:"
    yield from display.memories(reply["reached_memories"])
    if reply["held_back"]:
        yield f"{reply['held_back']} would be held back (`engram memories expose` widens one):"
        yield from display.memories(reply["held_back_memories"])
    yield "Nothing was shared."


@click.command()
@click.argument("names", nargs=-1, callback=listed)
@click.option("--to", multiple=True, callback=listed, hidden=True)
@click.option("--memory", "-m", metavar="ID", help="Share this one memory, whatever its exposure.")
@click.option("--context", "-c", help="Share your memories in this context, except private ones.")
@click.option("--project", "-p", help="Share your project-level memories there, later ones too; '.' is this folder's.")
@click.option("--pin-project", help="An agent has it only while it works in this project.")
@click.option("--pin-context", help="An agent has it only while it works in this context.")
@click.option("--expires", "expires_at", type=Moment(), help="Such as 10m, 7d or 2031-05-24. Default: never.")
@click.option("--may-delegate", is_flag=True, help="Let an agent lend single memories to its sub-agents.")
@click.option("--reason", help="A note to yourself.")
@click.option("--preview", is_flag=True, help="Show what would go and what would be held back, and share nothing.")
@answers(show_shared)
def share(
    engram: Engram,
    names: list[str],
    to: list[str],
    memory: str | None,
    context: str | None,
    project: str | None,
    preview: bool,
    **terms: Any,
) -> Json:
    """Let the named people or agents recall one memory, a context or a project."""
    if not (memory or context or project) or (memory and context):
        raise click.UsageError("Say what to share with one of --memory, --context and --project.")
    if not (names or to or preview):
        raise click.UsageError("Name someone to share with.")
    # Beside a memory or a context, the project only says where to look for it.
    there = placed(engram, project)
    target: Any = {"memory": memory, "context": context}
    if project and not (memory or context):
        target = {"project": named_project(engram, project)}
    if preview:
        return there.preview_grant(**target)
    if terms["pin_project"]:
        terms["pin_project"] = named_project(engram, terms["pin_project"])
    return there.grant([*names, *to], **target, **terms)


def show_shares(reply: Json) -> Iterator[str]:
    yield from grant_table(reply["results"]) if reply["results"] else ["No grants."]
    if reply["handoffs"]:
        yield "\nHand-offs:"
        rows = [{**handoff, "memories": len(handoff["memories"])} for handoff in reply["handoffs"]]
        yield from display.table(rows, ["id", "to", "memories", "context", "expires_at"])


@click.command()
@click.option("--to", help="Only what this person or agent has.")
@click.option("--received", is_flag=True, help="What others share with you.")
@answers(show_shares)
def shares(engram: Engram, to: str | None, received: bool) -> Json:
    """What you share, with whom and why."""
    handoffs = [] if received else [h for h in engram.handoffs() if not to or h["to"].lower() == to.lower()]
    return {"results": list(engram.grants(to=to, received=received)), "handoffs": handoffs}


@click.command()
@click.argument("id")
@answers(lambda reply: "Revoked. It holds from the next request.")
def revoke(engram: Engram, id: str) -> Json:
    """End a grant or a hand-off. `engram shares` lists their ids."""
    engram.revoke(id)
    return {"id": id}


@click.command()
@click.option("--memory", "-m", metavar="ID")
@click.option("--reader")
@limit_option
@answers(display.as_table("at", "reader", "via", "memories", empty="Nobody has read your memories."))
def reads(engram: Engram, limit: int | None, **filters: Any) -> Iterator[Json]:
    """Who read which of your memories, and when. Default: the last 50 reads."""
    return engram.reads(limit=limit or 50, **filters)


def show_handoff(made: Json) -> Iterator[str]:
    copies = display.counted(len(made["memories"]))
    yield f"{one_line(made['to'])} can read a snapshot of {copies} until {display.when(made['expires_at'])}."
    yield f"`engram revoke {made['id']}` ends it sooner."


@click.command()
@click.argument("to")
@memories_option
@click.option("--note", "notes", multiple=True, help="A working note to send along. May be repeated.")
@click.option("--expires", "--ttl", "ttl_seconds", type=Duration(), help="Default: 10m. At most 24h.")
@project_option
@click.option("--context", "-c", help="It ends when this context closes, and for an agent is pinned there.")
@answers(show_handoff)
def handoff(engram: Engram, to: str, project: str | None, **what: Any) -> Json:
    """Give one person or agent a read-only snapshot, for a short time."""
    return placed(engram, project).hand_off(to, **what)
