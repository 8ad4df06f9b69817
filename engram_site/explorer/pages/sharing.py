"""The owner's view: what is shared, with whom and why, and who read it."""

from collections.abc import Iterable
from uuid import UUID

from django.http import HttpResponse
from django.urls import path

from accounts.ids import require_id
from actions.grants import Grant
from actions.showing import Memory
from engram_site.explorer import words
from engram_site.explorer.parts import Nav
from engram_site.explorer.undo import Step
from engram_site.explorer.visit import Visit, change, page

_QUOTED_PER_READ = 3


@page
def given(visit: Visit) -> HttpResponse:
    grants = visit.submit("list_grants", received=False)
    memories = _own_memories(visit, (grant.memory for grant in grants.results))
    return tab(visit, "given.html", page=grants, rows=[(g, memories.get(g.memory)) for g in grants.results])


@page
def received(visit: Visit) -> HttpResponse:
    return tab(visit, "received.html", page=visit.submit("list_grants", received=True))


@change
def revoke(visit: Visit, id: str) -> HttpResponse:
    grants = visit.call("list_grants", ids=[str(require_id(id, "grant"))]).results
    visit.call("revoke", id)
    ended = f"{grants[0].to}’s access to the {grants[0].grain} has ended." if grants else "Access has ended."
    return visit.done(ended, undo=[_again(grant) for grant in grants if grant.can_be_made_again])


def _again(grant: Grant) -> Step:
    terms = grant.model_dump(mode="json", include={"to", "expires_at", "reason"})
    return Step("grant", data={grant.grain: str(grant.target), **terms})


@page
def handoffs(visit: Visit) -> HttpResponse:
    return tab(visit, "handoffs.html", page=visit.submit("list_handoffs"))


@page
def tasks(visit: Visit) -> HttpResponse:
    return tab(visit, "tasks.html", page=visit.submit("list_tasks"))


@change
def close_task(visit: Visit, id: str) -> HttpResponse:
    visit.call("close_task", id)
    return visit.done("The task is closed, and its agent has no access left.")


@page
def reads(visit: Visit) -> HttpResponse:
    log = visit.submit("list_reads")
    quoted = [read.memories[:_QUOTED_PER_READ] for read in log.results]
    memories = _own_memories(visit, (memory for ids in quoted for memory in ids))
    rows = [(read, [memories[m] for m in ids if m in memories]) for read, ids in zip(log.results, quoted, strict=True)]
    return tab(visit, "reads.html", page=log, rows=rows)


@page
def transfers(visit: Visit) -> HttpResponse:
    return tab(visit, "transfers.html", page=visit.submit("list_transfers"))


@change
def accept_transfer(visit: Visit, id: str) -> HttpResponse:
    taken = visit.submit("accept_transfer", id)
    return visit.done(f"“{taken.project}” is yours now, with {words.memories(taken.memories)}.")


@change
def cancel_transfer(visit: Visit, id: str) -> HttpResponse:
    visit.call("cancel_transfer", id)
    return visit.done("The offer has ended. Nothing moved.")


def tab(visit: Visit, template: str, **context: object) -> HttpResponse:
    return visit.render(f"sharing/{template}", offers=visit.pending.transfers, **context)


def _own_memories(visit: Visit, ids: Iterable[UUID | None]) -> dict[UUID, Memory]:
    visit.look_everywhere()
    wanted = [str(memory_id) for memory_id in set(ids) if memory_id]
    return {memory.id: memory for memory in visit.every("list_memories", ids=wanted, borrowed=False)}


PARTS = [
    path("sharing", given, name="sharing"),
    path("sharing/with-me", received, name="shared-with-me"),
    path("sharing/grants/<id>/revoke", revoke, name="revoke"),
    path("sharing/handoffs", handoffs, name="handoffs"),
    path("sharing/tasks", tasks, name="tasks"),
    path("sharing/tasks/<id>/close", close_task, name="task-close"),
    path("sharing/reads", reads, name="reads"),
    path("sharing/transfers", transfers, name="transfers"),
    path("sharing/transfers/<id>/accept", accept_transfer, name="transfer-accept"),
    path("sharing/transfers/<id>/cancel", cancel_transfer, name="transfer-cancel"),
    Nav(
        "Sharing",
        "sharing",
        icon="share",
        order=45,
        group="organize",
        key="s",
        count=lambda visit: visit.pending.transfers,
    ),
]
