"""A method for each route, one file to a topic."""

from engram_client.session import AnyRoute
from engram_client.verbs.accounts import AccountVerbs
from engram_client.verbs.documents import DocumentVerbs
from engram_client.verbs.exports import ExportVerbs
from engram_client.verbs.imports import ImportVerbs
from engram_client.verbs.inbox import InboxVerbs
from engram_client.verbs.keeping import KeepingVerbs
from engram_client.verbs.memories import MemoryVerbs
from engram_client.verbs.notes import NoteVerbs
from engram_client.verbs.places import PlaceVerbs
from engram_client.verbs.sharing import SharingVerbs
from engram_client.verbs.trail import TrailVerbs
from engram_client.verbs.vault import VaultVerbs
from engram_client.verbs.wallets import WalletVerbs


class Verbs(
    KeepingVerbs,
    MemoryVerbs,
    PlaceVerbs,
    SharingVerbs,
    InboxVerbs,
    DocumentVerbs,
    NoteVerbs,
    AccountVerbs,
    ExportVerbs,
    ImportVerbs,
    TrailVerbs,
    VaultVerbs,
    WalletVerbs,
    AnyRoute,
):
    pass
