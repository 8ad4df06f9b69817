from accounts.actor import Actor
from accounts.errors import NotFound
from memories.models import Memory
from sharing.readable import reachable_own
from suggestions.models import Item


def subjects_of(actor: Actor, item: Item) -> list[Memory]:
    """The memories that a nomination is about, in its order and locked, if the actor may change them all."""
    own = reachable_own(actor).memories.filter(serial__in=item.about).select_for_update(no_key=True).order_by("serial")
    by_serial = {memory.serial: memory for memory in own}
    if len(by_serial) < len(set(item.about)):
        raise NotFound("item")
    return [by_serial[serial] for serial in item.about]
