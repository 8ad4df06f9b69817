"""What accepting each of a checkup's nominations does, and how that is undone."""

from collections.abc import Sequence

from django.core.files.base import ContentFile

from accounts.actor import Ability, Actor, Place
from accounts.errors import Conflict
from accounts.sql import insert
from memories import revision
from memories.artifacts.versions import add_version
from memories.erasure import erase_sources
from memories.intake import keep_sources, new_source
from memories.models import Alias, Artifact, Channel, Exposure, Memory, Source
from sharing.audience import access_to
from suggestions.accepting import Choice
from suggestions.models import Item
from suggestions.subjects import subjects_of


def have_one_audience(memories: Sequence[Memory]) -> bool:
    """Now and under any later grant on a place."""
    holders: list[set[object]] = [set() for _ in memories]
    for access in access_to(memories):
        holders[access.row].add((access.user_id, access.pin, access.grain == "memory" and access.grant_id))
    reach = {(m.project_id, m.context_id if m.exposure != Exposure.PRIVATE else None, m.exposure) for m in memories}
    return len(reach) == 1 and all(others == holders[0] for others in holders)


def merge(actor: Actor, item: Item, choice: Choice) -> None:
    kept, duplicate = subjects_of(actor, item)
    if not have_one_audience([kept, duplicate]):
        raise Conflict("These two now have different readers, so they cannot be merged.", code="different_audiences")
    if Memory.Status.RETIRED not in (kept.status, duplicate.status):
        item.options |= {"retired": duplicate.serial, "tagged": _tag([kept], duplicate.tags)}
        revision.retire(duplicate, successor=kept)


def retire(actor: Actor, item: Item, choice: Choice) -> None:
    [memory] = subjects_of(actor, item)
    item.options["retired"] = memory.serial
    revision.retire(memory)


def connect(actor: Actor, item: Item, choice: Choice) -> None:
    # A tag, not an entity: a borrower sees entities, and this name comes from a memory that they may not read.
    item.options["tagged"] = _tag(subjects_of(actor, item)[1:], item.options["shown"]["names"])


def put_back(actor: Actor, item: Item) -> None:
    retired, tagged = item.options.pop("retired", None), item.options.pop("tagged", {})
    for memory in subjects_of(actor, item):
        if memory.serial == retired:
            revision.restore(memory)
        if added := tagged.get(str(memory.serial)):
            memory.tags = [tag for tag in memory.tags if tag not in added]
            memory.save(update_fields=["tags"])


def _tag(memories: Sequence[Memory], tags: Sequence[str]) -> dict[str, list[str]]:
    """Returns the tags that each one gained, by serial."""
    added = {str(memory.serial): [tag for tag in tags if tag not in memory.tags] for memory in memories}
    for memory in memories:
        memory.tags += added[str(memory.serial)]
        memory.save(update_fields=["tags"])
    return added


def promote(actor: Actor, item: Item, choice: Choice) -> None:
    originals = subjects_of(actor, item)
    source = new_source(actor, Channel.SUGGEST, Place(), Exposure.PRIVATE)
    source.text, source.intent = originals[0].text, "Promoted from several projects."
    source.options = {name: getattr(originals[0], name) for name in ("type", "polarity", "commitment")}
    derived = keep_sources(actor, [source])
    if derived is None:
        raise Conflict("The memory for your home could not be made. Try again.", code="derivation_failed")
    Memory.objects.filter(serial__in=item.about).update(promoted_to=derived[source.id][0].serial)
    item.options["source"], item.kept = str(source.id), derived[source.id]


def demote(actor: Actor, item: Item) -> None:
    subjects_of(actor, item)
    Memory.objects.filter(serial__in=item.about).update(promoted_to=None)
    erase_sources(actor, Source.objects.filter(id=item.options.pop("source", None), owner=actor.user_id))


def join_names(actor: Actor, item: Item, choice: Choice) -> None:
    (name_from, alias_from), (name, alias) = subjects_of(actor, item), item.options["shown"]["names"]
    Alias.objects.create(owner_id=actor.user_id, name=name, name_from=name_from, alias=alias, alias_from=alias_from)


def part_names(actor: Actor, item: Item) -> None:
    name, alias = item.options["shown"]["names"]
    Alias.objects.filter(owner=actor.user_id, name=name, alias=alias).delete()


def start_article(actor: Actor, item: Item, choice: Choice) -> None:
    """An outline only. Copying the memories in would keep their words after one of them was erased."""
    actor.require(Ability.WRITE)
    projects = {memory.project_id for memory in subjects_of(actor, item)}
    [topic] = item.options["shown"]["names"]
    source = new_source(
        actor, Channel.ARTIFACT, Place(projects.pop() if len(projects) == 1 else None), Exposure.PRIVATE
    )
    insert([source])
    add_version(Artifact(source=source), ContentFile(f"About {topic}\n".encode(), "article.md"), topic[:200], None)
    item.options["shown"]["article"] = str(source.id)


def drop_article(actor: Actor, item: Item) -> None:
    started = Source.objects.filter(id=item.options["shown"].pop("article", None), owner=actor.user_id)
    if started.filter(artifact__version__gt=1).exists():
        raise Conflict("You have written in this article since. Delete it from its own page.", code="not_undoable")
    erase_sources(actor, started)
