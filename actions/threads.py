"""Reading chats. A reply is put together at each reading, from what its reader may read then."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from uuid import UUID

from accounts.actor import Ability, Actor, Breadth, Place
from accounts.errors import NotFound
from accounts.ids import require_id
from actions.answers import BY_EXCERPTS, Answer, by_serial, excerpts_of
from actions.base import Reply, action
from actions.naming import place_names
from actions.showing import Memory
from memories.models import Message
from recall import models
from recall.turns import own_turns
from recall.utterances import is_question
from sharing.places import find_context, workable_contexts
from sharing.readable import readable

MOST_THREADS = 40
MOST_TURNS = 100


class Turn(Answer):
    id: UUID
    thread: UUID
    kind: models.Turn.Kind
    question: str
    pinned: bool
    # The model is still at it.
    writing: bool = False
    # A model's reply that is built on borrowed memories, and so is stored nowhere.
    fleeting: bool = False
    # There was such a reply, and its excerpts now stand in for it.
    not_kept: bool = False
    # A memory that it cited has since been erased, retired or taken back.
    withdrawn: bool = False

    @property
    def is_written(self) -> bool:
        return self.answered_by != BY_EXCERPTS

    @property
    def model_name(self) -> str:
        return self.answered_by.partition(":")[2]

    @property
    def is_statement(self) -> bool:
        return not is_question(self.question) and self.question.rstrip().endswith((".", "!"))


class ThreadHead(Reply):
    id: UUID
    title: str
    project: str | None
    last_at: datetime


class Threads(Reply):
    results: list[ThreadHead]


class Thread(Reply):
    id: UUID
    project: str | None
    closed: bool
    turns: list[Turn]
    has_earlier: bool


@action(Ability.RECALL, writes=False)
def list_threads(actor: Actor) -> Threads:
    """Your chats that still have turns, the latest first."""
    turns = own_turns(actor).filter(context__in=workable_contexts(actor))
    last = turns.order_by("context", "-id").distinct("context")
    latest = list(turns.filter(id__in=last.values("id")).select_related("context").order_by("-id")[:MOST_THREADS])
    spoken = turns.filter(context__in=[turn.context_id for turn in latest]).exclude(source=None)
    first = list(spoken.order_by("context", "id").distinct("context"))
    questions = questions_of(first)
    titles = {turn.context_id: questions.get(turn.id) for turn in first}
    projects = place_names(actor, (turn.context.project_id for turn in latest))
    return Threads(
        results=[
            ThreadHead(
                id=turn.context_id,
                title=titles.get(turn.context_id) or turn.context.name,
                project=projects.get(turn.context.project_id),
                last_at=turn.created_at,
            )
            for turn in latest
        ]
    )


@action(Ability.RECALL, writes=False)
def get_thread(actor: Actor, *, id: str) -> Thread:
    """The latest turns of a chat. Reading them again strengthens nothing."""
    place = find_context(actor, str(require_id(id, "context"))).place
    turns = list(own_turns(actor).filter(context=place.context).order_by("-id")[: MOST_TURNS + 1])
    if not turns:
        raise NotFound("chat")
    return Thread(
        id=turns[0].context_id,
        project=place_names(actor, [place.project]).get(place.project),
        closed=bool(turns[0].context.closed_at),
        turns=describe_turns(in_thread(actor, place), turns[:MOST_TURNS][::-1]),
        has_earlier=len(turns) > MOST_TURNS,
    )


def in_thread(actor: Actor, place: Place) -> Actor:
    """A thread reads its project and home, or everything if it has no project, wherever the session has since moved."""
    return replace(actor, place=place, breadth=Breadth.HERE, default_project=None, default_context=None)


def questions_of(turns: Sequence[models.Turn]) -> dict[UUID, str]:
    """What the user said in each turn, as it was observed: with credentials masked."""
    said = dict(Message.objects.filter(source__in=[turn.source_id for turn in turns]).values_list("source", "text"))
    return {turn.id: said[turn.source_id] for turn in turns if turn.source_id in said}


def still_readable(actor: Actor, serials: Sequence[int]) -> list[int]:
    allowed = set(readable(actor).memories.filter(serial__in=serials).values_list("serial", flat=True))
    return [serial for serial in serials if serial in allowed]


def describe_turns(actor: Actor, turns: Sequence[models.Turn]) -> list[Turn]:
    mentioned = {serial for turn in turns for serial in [*turn.cites, *turn.built_on]}
    owners = dict(readable(actor).memories.filter(serial__in=mentioned).values_list("serial", "owner"))
    shown = by_serial(actor, list(owners.keys() & {serial for turn in turns for serial in turn.cites}), via="chat")
    own, questions = {serial for serial, owner in owners.items() if owner == actor.user_id}, questions_of(turns)
    return [_from_storage(turn, questions.get(turn.id, ""), shown, own) for turn in turns]


def _from_storage(turn: models.Turn, question: str, shown: Mapping[int, Memory], own: set[int]) -> Turn:
    cited = [shown[serial] for serial in turn.cites if serial in shown]
    described = describe_turn(turn, question, excerpts_of(cited, is_sure=turn.confidence == "strong"))
    described.withdrawn = len(cited) < len(turn.cites)
    if turn.answer and own.issuperset(turn.built_on) and not described.withdrawn:
        described.answer, described.answered_by = turn.answer, turn.answered_by
    described.not_kept = bool(turn.answered_by) and not turn.answer
    return described


def describe_turn(turn: models.Turn, question: str, answer: Answer) -> Turn:
    kind = models.Turn.Kind(turn.kind)
    return Turn(**dict(answer), id=turn.id, thread=turn.context_id, kind=kind, question=question, pinned=turn.pinned)
