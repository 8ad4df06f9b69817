from django.conf import settings

from accounts.actor import Ability, Actor
from actions.base import Reply, action
from actions.notes.runs import BriefNote, add_notes
from actions.showing import Memory, shown_fields
from memories.reinforcement import record_use
from recall.brief_page import blank_page
from recall.briefs import Section, select
from sharing.places import working


class Brief(Reply):
    # Exactly what to put in the agent's prompt. The lists below are the same entries, for programs.
    text: str
    directives: list[Memory]
    constraints: list[Memory]
    knowledge: list[Memory]
    borrowed: list[Memory]
    notes: list[BriefNote]
    omitted: int


@action(Ability.RECALL, writes=False)
def brief(
    actor: Actor,
    *,
    task: str = "",
    project: str | None = None,
    context: str | None = None,
    budget_tokens: int | None = None,
    browsing: bool = False,
) -> Brief:
    """What an agent should load at the start of a task, within a token budget."""
    actor = working(actor, project, context)
    budget = budget_tokens or settings.ENGRAM_BRIEF_TOKENS
    selection, page = select(actor, task, budget), blank_page(budget)
    page.add(selection.locked)
    notes = add_notes(actor, page)
    page.add(selection.others)
    page.omitted += selection.unread

    shown = shown_fields(actor, [line.serial for line in page.lines], via="brief")
    if not (browsing or actor.overseer):
        own = [line for line in page.lines if line.section != Section.BORROWED]
        record_use([line.serial for line in own], relied_on=[line.serial for line in own if line.relevant])

    def listed(section: Section) -> list[Memory]:
        return [Memory(**shown[line.serial]) for line in page.lines if line.section == section and line.serial in shown]

    return Brief(
        text=page.text,
        directives=listed(Section.DIRECTIVES),
        constraints=listed(Section.CONSTRAINTS),
        knowledge=listed(Section.KNOWLEDGE),
        borrowed=listed(Section.BORROWED),
        notes=notes,
        omitted=page.omitted,
    )
