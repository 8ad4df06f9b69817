"""What every verb shares: a check of abilities, a transaction, and a typed reply."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import wraps
from typing import IO, Any, Concatenate, Generic, ParamSpec, TypeVar

from django.db import transaction
from django.db.models import Model, QuerySet
from pydantic import BaseModel

from accounts.actor import Ability, Actor
from accounts.errors import Forbidden, Invalid
from accounts.ids import parse_id
from accounts.subjects import about_to_write
from accounts.tenancy import current_organization_id, tenant

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")
Item = TypeVar("Item")
Row = TypeVar("Row", bound=Model)
Verb = Callable[Concatenate[Actor, Arguments], Result]

PAGE_SIZE = 50
# The topics and verbs that touch only their caller's own things. Any other, a new one too, is closed to subjects.
OPEN_TO_SUBJECTS = {
    *("keeping", "conversations", "sources", "artifacts", "memories", "revision", "history", "projects", "contexts"),
    *("recall", "briefs", "answers", "chat", "threads", "suggesting", "inbox", "health"),
    *("people.whoami", "services.erase_subject", "subject_export", "imports", "exports"),
}


def action(*abilities: Ability, writes: bool = True) -> Callable[[Verb[Arguments, Result]], Verb[Arguments, Result]]:
    """Make a function a verb. A verb that is refused leaves nothing behind, even in a transaction that goes on."""

    def decorate(verb: Verb[Arguments, Result]) -> Verb[Arguments, Result]:
        topic = verb.__module__.removeprefix("actions.")
        for_subjects = bool({topic, f"{topic}.{verb.__name__}"} & OPEN_TO_SUBJECTS)

        def guarded(savepoint: bool) -> Verb[Arguments, Result]:
            @wraps(verb)
            def checked(actor: Actor, /, *args: Arguments.args, **arguments: Arguments.kwargs) -> Result:
                actor.require(*abilities)
                if actor.service_id and not for_subjects:
                    raise Forbidden("A subject works with its own memories only.", code="subject")
                joins = current_organization_id() == actor.organization_id
                with transaction.atomic() if joins and savepoint else tenant(actor.organization_id):
                    return verb(about_to_write(actor) if writes else actor, *args, **arguments)

            return checked

        checked = guarded(savepoint=writes)
        # `alone` is for a caller whose whole transaction ends with a refusal.
        checked.__dict__.update(
            abilities=frozenset(abilities), writes=writes, for_subjects=for_subjects, alone=guarded(savepoint=False)
        )
        return checked

    return decorate


class Reply(BaseModel):
    """What a verb answers. It holds only what its caller may see, so every way in can render it whole."""

    def as_json(self) -> bytes:
        # A field that was never set is one that this caller does not get.
        return self.__pydantic_serializer__.to_json(self, exclude_unset=True)


@dataclass(frozen=True)
class Download:
    """Bytes for the caller to save. They are sent after the transaction, so `content` must not need the database."""

    content: IO[bytes]
    filename: str
    media_type: str = "application/octet-stream"


class Page(Reply, Generic[Item]):
    results: list[Item]
    next: str | None

    @classmethod
    def model_parametrized_name(cls, params: tuple[Any, ...]) -> str:
        return f"{params[0].__name__}Page"


def newest_first(sets: Sequence[QuerySet[Row]], cursor: str | None, limit: int) -> tuple[list[Row], str | None]:
    """One page of these rows, and the cursor of the next. Ids sort by age, so the cursor is the last id."""
    if cursor and not parse_id(cursor):
        raise Invalid("Pass the cursor as the previous page gave it.", field="cursor")
    rows: list[Any] = []
    for rows_of_one_kind in sets:
        older = rows_of_one_kind.filter(id__lt=cursor) if cursor else rows_of_one_kind
        rows += older.order_by("-id")[: limit + 1]
    rows.sort(key=lambda row: row.id, reverse=True)
    return rows[:limit], str(rows[limit - 1].id) if len(rows) > limit else None
