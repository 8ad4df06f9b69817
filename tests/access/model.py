"""Who may read what, said as briefly as possible. It imports nothing from Engram, so the two can disagree."""

from dataclasses import dataclass, field
from math import inf

thing = dataclass(eq=False, repr=False)


@thing
class User:
    organization: str
    parent: "User | None" = None  # An agent's person, or a sub-agent's agent.
    status: str = "active"

    def lineage(self):
        return [self, *self.parent.lineage()] if self.parent else [self]


@thing
class Place:
    """A project, or a context, which may lie in a project."""

    owner: User
    is_context: bool = False
    project: "Place | None" = None
    closed: bool = False
    until: float = inf  # A task's context has a deadline.


@thing
class Memory:
    owner: User
    project: Place | None
    context: Place | None
    exposure: str
    kind: str = "kept"  # Or "queued" for a worker, or a hand-off's "snapshot".
    copy_of: "Memory | None" = None
    retired: bool = False


@thing
class Grant:
    """Also a loan, which has a parent, and a hand-off, which is one grant to each snapshot."""

    by: User
    to: User
    on: Memory | Place
    pin: Place | None = None
    until: float = inf
    may_delegate: bool = False
    parent: "Grant | None" = None
    ends_with: Place | None = None


@thing
class Token:
    user: User
    binding: Place | None = None
    include_home: bool = False
    until: float = inf


def around(place):
    """A place and the project that it lies in."""
    return {place, place.project} - {None} if place else set()


@dataclass
class World:
    now: float = 0
    memories: list = field(default_factory=list)
    grants: list = field(default_factory=list)

    def works(self, token):
        return self.now < token.until and all(user.status == "active" for user in token.user.lineage())

    def is_open(self, place):
        return not place or (not place.closed and self.now < place.until)

    def stands(self, grant):
        backed = not grant.parent or (grant.parent.may_delegate and self.reaches(grant.parent, grant.on))
        in_time = self.now < grant.until and self.is_open(grant.pin) and self.is_open(grant.ends_with)
        return in_time and backed and grant in self.grants

    def reaches(self, grant, memory):
        by_context = grant.on is memory.context and memory.exposure in ("context", "project")
        by_project = grant.on is memory.project and memory.exposure == "project"
        by_place = (by_context or by_project) and memory.kind == "kept" and memory.owner is grant.by
        return (grant.on is memory or by_place) and self.stands(grant)

    def admitted(self, user, place):
        return place.owner is user or any(
            g.to is user and place in (g.on, g.pin) and self.stands(g) for g in self.grants
        )

    def may_work(self, token, place):
        if place in around(token.binding):
            return any(self.admitted(user, place) for user in token.user.lineage())
        return token.binding in (None, place.project) and self.admitted(token.user, place)

    def may_read(self, token, place, memory, breadth="here"):
        """Working in `place` or in none, and asking for what is "here", at "home" or in "all" projects."""
        here = around(place) | around(token.binding)
        mine = memory.owner is token.user and memory.kind == "kept"
        at_home = mine and not memory.project and (token.include_home or not token.binding)
        if breadth == "home" or memory.retired:
            return at_home and not memory.retired
        in_project = breadth == "all" or all(spot.is_context or spot is memory.project for spot in here)
        in_binding = token.binding in (None, memory.project, memory.context)
        grants = [grant for grant in self.grants if grant.to is token.user and self.reaches(grant, memory)]
        shared = any(grant.pin in here if grant.pin else in_binding for grant in grants)
        return at_home or (mine and in_project and in_binding) or shared

    def audience(self, memory):
        return {memory.owner, memory.owner.lineage()[-1], *(g.to for g in self.grants if self.reaches(g, memory))}
