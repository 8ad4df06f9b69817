from memories.index.models import Entry, IndexVersion, Posting
from memories.models.memories import Memory, Provenance
from memories.models.places import Context, Exposure, Folder, Placed, Project, WideDefault
from memories.models.sources import Channel, Message, Source

__all__ = [
    "Channel",
    "Context",
    "Entry",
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
    "WideDefault",
]
