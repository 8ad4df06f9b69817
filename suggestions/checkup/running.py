from collections import defaultdict
from collections.abc import Hashable
from itertools import chain, islice

from django.utils import timezone

from accounts.actor import Actor, Place
from memories.locking import take_owners_turn
from memories.models import Memory
from sharing.locks import hold_memories
from suggestions import conflicts
from suggestions.checkup.neglect import nominate_neglected
from suggestions.checkup.pairs import nominate_pairs
from suggestions.checkup.store import read_store
from suggestions.checkup.topics import nominate_aliases, nominate_gaps, nominate_islands
from suggestions.checkup.vitals import take_vitals
from suggestions.filing import nominate
from suggestions.fixes import have_one_audience
from suggestions.models import Checkup, Item, Recap

# Of each kind, so that the inbox stays workable. The next checkup brings the next ones.
MOST_NOMINATED = 20
_ENTRIES = {
    conflicts.ACTION: (Recap.Kind.CONFLICT, "Which of these holds?"),
    "merge": (Recap.Kind.HEALTH, "Duplicates"),
    "promote": (Recap.Kind.PROMOTION, "Repeated across projects"),
    "alias": (Recap.Kind.HEALTH, "Two names for one thing"),
    "article": (Recap.Kind.HEALTH, "Topics with no article"),
    "connect": (Recap.Kind.HEALTH, "Cut off from the rest"),
    "unrecalled": (Recap.Kind.HEALTH, "Never recalled"),
    "stale": (Recap.Kind.HEALTH, "Not used for a long time"),
}


def run(checkup: Checkup) -> None:
    store = read_store(Actor.of(checkup.owner))
    # What was asked before is not asked again, whatever the answer was.
    asked = set(map(_question, Item.objects.filter(recap__recipient=checkup.owner).exclude(action="keep")))
    finders = (nominate_aliases, nominate_gaps, nominate_islands)
    limited = [islice((i for i in find(store) if _question(i) not in asked), MOST_NOMINATED) for find in finders]
    by_action: dict[str, list[Item]] = defaultdict(list)
    for item in chain(nominate_pairs(store), *limited, nominate_neglected(store)):
        if len(by_action[item.action]) < MOST_NOMINATED and _question(item) not in asked and _is_allowed(item):
            asked.add(_question(item))
            by_action[item.action].append(item)
    checkup.vitals = take_vitals(store)

    take_owners_turn(checkup.owner_id)
    # An item may hold a name from its memories, so none may be filed about one that was erased meanwhile.
    present = hold_memories({serial for items in by_action.values() for item in items for serial in item.about})
    for action, found in by_action.items():
        items = [item for item in found if present.issuperset(item.about)]
        if action == conflicts.ACTION:
            items = [conflicts.dispute(*item.about) for item in items]
        if items:
            kind, title = _ENTRIES[action]
            nominate(checkup.owner_id, kind, items, Place(), title=title, group=f"checkup:{action}")
            checkup.nominated += len(items)
    checkup.finished_at = timezone.now()
    checkup.save()


def _is_allowed(item: Item) -> bool:
    """Asked last, since it costs two queries."""
    return item.action != "merge" or have_one_audience(list(Memory.objects.filter(serial__in=item.about)))


def _question(item: Item) -> Hashable:
    names = item.options.get("shown", {}).get("names") if item.action in ("alias", "article") else None
    return item.action, frozenset(names or item.about[item.action == "connect" :])
