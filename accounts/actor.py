"""Who is calling, what they may do, and where they work."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from uuid import UUID

from accounts.errors import Forbidden
from accounts.models import User


class Ability(StrEnum):
    RECALL = "recall"
    WRITE = "write"
    SHARE = "share"
    ACCEPT = "accept"
    ERASE = "erase"
    APPROVE = "approve"


ALL_ABILITIES = frozenset(Ability)
DEFAULT_ABILITIES = ALL_ABILITIES - {Ability.APPROVE}


@dataclass(frozen=True)
class Place:
    """A project, a context, both (a context in its project), or neither."""

    project: UUID | None = None
    context: UUID | None = None

    def __bool__(self) -> bool:
        return bool(self.project or self.context)

    def holds(self, other: "Place") -> bool:
        """A project includes its contexts, and no place at all includes everything."""
        if self.context:
            return other.context == self.context
        return self.project in (None, other.project)


class Breadth(StrEnum):
    HERE = "here"
    HOME = "home"
    ALL = "all"


@dataclass(frozen=True)
class Actor:
    organization_id: int
    user_id: UUID
    name: str
    abilities: frozenset[Ability]
    lineage: tuple[UUID, ...] = ()
    is_admin: bool = False
    # Set for a subject: an end user of this service, who is no member of the organization.
    service_id: UUID | None = None

    token_id: UUID | None = None
    token_label: str = ""
    expires_at: datetime | None = None
    binding: Place = Place()
    include_home: bool = False

    # As the session spelled them; `sharing.places.working` resolves them into the two fields below.
    default_project: str | None = None
    default_context: str | None = None
    place: Place = Place()
    breadth: Breadth = Breadth.HERE

    # Read what was believed at this time.
    as_of: datetime | None = None

    # The responsible person, while they look through this agent's eyes.
    overseer: UUID | None = None

    @classmethod
    def of(cls, user: User) -> "Actor":
        """A user acting in person, with no token to limit them."""
        abilities = DEFAULT_ABILITIES if user.is_agent else ALL_ABILITIES
        lineage = tuple(user.lineage)
        return cls(user.organization_id, user.id, user.name, abilities, lineage, user.is_admin, user.service_id)

    @property
    def is_agent(self) -> bool:
        return bool(self.lineage)

    def require(self, *abilities: Ability) -> None:
        for ability in abilities:
            if ability not in self.abilities:
                raise Forbidden(f"This token lacks the '{ability}' ability.", code="missing_ability")

    def require_unbound(self) -> None:
        if self.binding:
            raise Forbidden("This token is bound to one place, and this reaches beyond it.", code="bound_token")

    def require_admin(self) -> None:
        self.require_unbound()
        if not self.is_admin:
            raise Forbidden("Only an admin can do this.", code="admin_only")
