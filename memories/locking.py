from uuid import UUID

from accounts.sql import take_turns


def take_owners_turn(owner_id: UUID) -> None:
    """Merging repeats and marking or settling conflicts lock an owner's memories in no fixed order, so they take turns.

    The turn comes after the places and before any memory.
    """
    take_turns("memories", owner_id)
