"""Passing a project, with its project-level memories, to a successor."""

from accounts.actor import Actor
from accounts.sql import insert
from memories.derivation import DERIVER
from memories.erasure import drop_spent_sources, erase_memories, forget_replies
from memories.index.writing import add_to_index, remove_from_index
from memories.models import Channel, Exposure, Memory, Project, Provenance, Source, Tier
from memories.signals import passing
from sharing.grants import end_grants
from sharing.models import MemoryGrant, ProjectGrant


def pass_on(project: Project, successor: Actor) -> list[Memory]:
    """Returns the memories that changed hands. The former owner's grants and hand-offs of them end."""
    moving = Memory.objects.filter(
        owner_id=project.owner_id, project=project, exposure=Exposure.PROJECT, tier=Tier.LASTING
    )
    memories = list(moving.select_for_update().order_by("serial"))
    serials = [memory.serial for memory in memories]
    erase_memories(None, Memory.objects.filter(copy_of__in=serials))
    end_grants(MemoryGrant.objects.filter(content_object__in=serials))
    end_grants(ProjectGrant.objects.filter(content_object=project, grantor_id=project.owner_id))
    forget_replies([memory.id for memory in memories])

    passing.send(Memory, serials=serials)
    remove_from_index(serials)
    Memory.objects.filter(serial__in=serials).update(
        owner_id=successor.user_id, channel=Channel.TRANSFER, promoted_to=None
    )
    for memory in memories:
        memory.owner_id = successor.user_id
    add_to_index(memories)
    _restate_provenance(project, successor, memories)
    project.owner_id = successor.user_id
    project.save(update_fields=["owner", "name"])
    return memories


def _restate_provenance(project: Project, successor: Actor, memories: list[Memory]) -> None:
    # The verbatim sources may hold what was never at project level, so they do not pass.
    if not memories:
        return
    told = Provenance.objects.filter(memory__in=memories)
    former_sources = set(told.values_list("source_id", flat=True))
    told.delete()
    drop_spent_sources(former_sources)
    source = Source.objects.create(
        owner_id=successor.user_id,
        project=project,
        exposure=Exposure.PROJECT,
        channel=Channel.TRANSFER,
        intent=f"Passed on by {project.owner.name}",
        status=Source.Status.READY,
        passages=0,
    )
    insert([Provenance(memory=m, source=source, start=0, end=len(m.text), deriver=DERIVER) for m in memories])
