"""What one caller's export holds: their own data, as far as their token reaches."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from uuid import UUID

from django.db.models import Exists, OuterRef, Q, QuerySet

from accounts.actor import Actor, Place
from memories.models import Context, Memory, Project, Source, Tier
from notes.reading import Reading, read
from notes.rights import Rights
from porting.archive.rows import ACTIONS
from recall.models import Turn
from sharing.places import in_binding
from sharing.readable import readable
from suggestions.models import Item, Recap
from vault.models import Holding


@dataclass(frozen=True)
class Reach:
    actor: Actor
    sources: QuerySet[Source]
    recaps: QuerySet[Recap]

    @property
    def lasting(self) -> QuerySet[Memory]:
        return self._own(self.actor).filter(tier=Tier.LASTING)

    def memories(self, **narrowing: object) -> Iterator[QuerySet[Memory]]:
        """The lasting ones, then the working memory of each context, which can be read only there."""
        yield self.lasting.filter(**narrowing).order_by("serial")
        working = Memory.objects.filter(owner=self.actor.user_id, tier=Tier.WORKING, **narrowing)
        places = working.exclude(context=None).values_list("project", "context").distinct().order_by("context")
        for place in (Place(*ids) for ids in places):
            here = self._own(replace(self.actor, place=place))
            yield here.filter(tier=Tier.WORKING, context=place.context, **narrowing).order_by("serial")

    def ids_of(self, serials: Iterable[int | None]) -> dict[int | None, UUID]:
        """The ids of those of these memories that are exported."""
        wanted = {serial for serial in serials if serial}
        sets = self.memories(serial__in=wanted) if wanted else ()
        return {serial: id for rows in sets for serial, id in rows.values_list("serial", "id")}

    @property
    def turns(self) -> QuerySet[Turn]:
        within = self._confined(project="context__project_id")
        return Turn.objects.filter(within, Q(source=None) | Q(source__in=self.sources), owner=self.actor.user_id)

    @property
    def contexts(self) -> QuerySet[Context]:
        """Its own, and those of others in which it keeps something."""
        own = self._confined(context="id") & Q(owner=self.actor.user_id)
        return Context.objects.filter(own | self._holding("context") | Q(id__in=self.turns.values("context")))

    @property
    def projects(self) -> QuerySet[Project]:
        binding, own = self.actor.binding, Q(owner=self.actor.user_id)
        own &= Q(id=binding.project) if binding else Q()
        return Project.objects.filter(own | self._holding("project") | Q(id__in=self.contexts.values("project")))

    @property
    def items(self) -> QuerySet[Item]:
        return Item.objects.filter(recap__in=self.recaps, action__in=ACTIONS)

    @property
    def holdings(self) -> QuerySet[Holding]:
        """The vault's objects belong to no project."""
        own = Holding.objects.active().filter(owner=self.actor.user_id)
        return own.none() if self.actor.binding else own

    @cached_property
    def notes(self) -> list[Reading]:
        """Every revision that it may know of, newest first. Notes belong to no project, and subjects have none."""
        if self.actor.binding or self.actor.service_id:
            return []
        rights = Rights(self.actor)
        return read(rights, scope__in=list(rights.scopes), history=True)

    def count_notes(self, *, portable: bool) -> int:
        return sum(each.is_portable == portable for each in self.notes if each.number == each.note.revision)

    def _holding(self, place: str) -> Q:
        # Asked place by place: a list of the places in use would take a pass over every memory.
        here = {place: OuterRef("pk")}
        return Q(Exists(self.sources.filter(**here))) | Q(Exists(self.lasting.filter(**here)))

    def _confined(self, *, project: str = "project_id", context: str = "context_id") -> Q:
        within = in_binding(self.actor, project=project, context=context)
        return within | Q(**{project: None}) if self.actor.binding and self.actor.include_home else within

    @staticmethod
    def _own(actor: Actor) -> QuerySet[Memory]:
        return readable(actor, retired=True).memories.filter(owner=actor.user_id)
