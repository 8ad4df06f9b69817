from memories.artifacts.models import Artifact, ArtifactVersion, Excerpt
from memories.index.models import Entry, IndexVersion, Posting
from memories.models.aliases import Alias
from memories.models.files import StoredFile
from memories.models.lifecycle import Strength, Transition, Use
from memories.models.memories import Memory, Provenance
from memories.models.places import Context, Exposure, Folder, Placed, Project, WideDefault
from memories.models.sources import NOTE_CHANNELS, Channel, Message, Source, Tier

__all__ = [
    "NOTE_CHANNELS",
    "Alias",
    "Artifact",
    "ArtifactVersion",
    "Channel",
    "Context",
    "Entry",
    "Excerpt",
    "Exposure",
    "Folder",
    "IndexVersion",
    "Memory",
    "Message",
    "Placed",
    "Posting",
    "Project",
    "Provenance",
    "Source",
    "StoredFile",
    "Strength",
    "Tier",
    "Transition",
    "Use",
    "WideDefault",
]
