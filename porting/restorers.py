"""A zip that is restored as it is, not parsed into records, takes the same way in as any other import."""

from typing import Protocol
from zipfile import ZipFile

from accounts.actor import Actor
from porting.archive import restorer
from porting.models import Import


class Restorer(Protocol):
    """A module will do. Each step is one short transaction, after which `run` and its source's progress are saved."""

    NAME: str

    def recognize(self, archive: ZipFile) -> bool: ...

    def admit(self, actor: Actor, archive: ZipFile) -> None:
        """During the upload's request: raise a `Refusal` if this caller may not restore this archive."""

    def restore_step(self, run: Import, archive: ZipFile) -> bool:
        """Go on from `run.cursor`, and say whether there is more. `Unreadable` fails the import with its message."""

    def undo_step(self, run: Import) -> bool:
        """Once the adopted sources are erased: remove what else was restored, and say whether there is more."""


RESTORERS: list[Restorer] = [restorer]


def restorer_of(run: Import) -> Restorer | None:
    return next((each for each in RESTORERS if run.formats == [each.NAME]), None)
