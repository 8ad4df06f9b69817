"""Who may read what, said as briefly as possible. It imports nothing from Engram, so the two can disagree."""

from dataclasses import dataclass, field
from math import inf

thing = dataclass(eq=False)


@thing
class User:
    org: str
    parent: "User | None" = None  # An agent's person, or a sub-agent's agent.
    stopped: bool = False  # Paused, disabled or removed.

    def lineage(self):
        return [self, *self.parent.lineage()] if self.parent else [self]


@thing
class Place:
    """A project, or a context, which may lie in a project."""

    owner: User
    is_context: bool = False
    project: "Place | None" = None
    closed: bool = False


@thing
class Memory:
    owner: User
    project: Place | None
    context: Place | None
    exposure: str
    snapshot: bool = False


@thing
class Grant:
    """Also a loan (it has a parent) and a hand-off (one to each snapshot, ending with its context)."""

    owner: User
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
        return self.now < token.until and not any(user.stopped for user in token.user.lineage())

    def stands(self, grant):
        closed = any(place and place.closed for place in (grant.pin, grant.ends_with))
        backed = not grant.parent or self.reaches(grant.parent, grant.on)
        return grant in self.grants and self.now < grant.until and not closed and backed

    def reaches(self, grant, memory):
        by_context = grant.on is memory.context and memory.exposure in ("context", "project")
        by_project = grant.on is memory.project and memory.exposure == "project"
        return memory.owner is grant.owner and (grant.on is memory or by_context or by_project) and self.stands(grant)

    def held_by(self, user):
        return [grant for grant in self.grants if grant.to is user and self.stands(grant)]

    def may_work(self, token, place):
        invited = {place.owner} & {token.user} or any(
            around(place) & {grant.on, grant.pin} for grant in self.held_by(token.user)
        )
        return token.binding in around(place) if token.binding else bool(invited)

    def may_read(self, token, place, memory):
        """Whether the token, working in `place` (None for nowhere), can fetch the memory."""
        here = around(place) | around(token.binding)
        grants = [grant for grant in self.held_by(token.user) if self.reaches(grant, memory)]
        if any(grant.pin in here for grant in grants):
            return True
        mine = (
            token.user in memory.owner.lineage()
            and not memory.snapshot
            and (token.user is memory.owner or not token.user.parent)
        )
        at_home = token.include_home and memory.owner is token.user and not memory.project
        confined = token.binding and token.binding not in (memory.project, memory.context) and not at_home
        return not confined and (mine or any(not grant.pin for grant in grants))

    def may_recall(self, token, place, memory):
        """Working in a project leaves out the caller's own memories of other projects."""
        project = next((spot for spot in around(place or token.binding) if not spot.is_context), None)
        elsewhere = memory.owner is token.user and project and memory.project not in (project, None)
        return self.may_read(token, place, memory) and not elsewhere
