from accounts.actor import Actor
from accounts.errors import NotFound
from memories.locking import take_owners_turn
from memories.models import Memory
from sharing.locks import hold_places
from sharing.readable import reachable_own
from suggestions.models import Item, Recap


def hold_subjects(recap: Recap) -> None:
    """Lock what deciding an entry may touch. Erasing and retiring reach an entry last, so its lock follows these."""
    hold_places([recap.place])
    take_owners_turn(recap.recipient_id)
    serials = {serial for about in recap.items.values_list("about", flat=True) for serial in about}
    own = Memory.objects.filter(owner=recap.recipient_id, serial__in=serials)
    list(own.select_for_update(no_key=True).order_by("serial").values_list("serial"))


def subjects_of(actor: Actor, item: Item) -> list[Memory]:
    """The memories that a nomination is about, in its order and locked, if the actor may change them all."""
    own = reachable_own(actor).memories.filter(serial__in=item.about).select_for_update(no_key=True).order_by("serial")
    by_serial = {memory.serial: memory for memory in own}
    if len(by_serial) < len(set(item.about)):
        raise NotFound("item")
    return [by_serial[serial] for serial in item.about]
