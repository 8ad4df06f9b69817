"""One configured store, with one way to fail whatever its kind."""

import logging
import secrets
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cache

from django.conf import settings
from django.core.files import File
from django.core.files.storage import Storage
from django.utils.module_loading import import_string

from vault.stores.addresses import Address
from vault.streams import BLOCK, Damaged, stream_of

logger = logging.getLogger(__name__)


class StoreDown(Exception):
    """The cause is in the log."""


class Store:
    def __init__(self, address: Address) -> None:
        self.label, self.is_public = address.label, address.is_public
        self._storage: Storage = import_string(address.backend)(**address.options)

    def read(self, name: str) -> Iterator[bytes]:
        """Raises FileNotFoundError, on the first step, for a file that is not there."""
        with self._asking(FileNotFoundError, Damaged), self._storage.open(name) as file:
            yield from file.chunks(BLOCK)

    def write(self, name: str, blocks: Iterable[bytes]) -> None:
        with self._asking():
            self._storage.save(name, File(stream_of(blocks), name))

    def delete(self, name: str) -> None:
        with self._asking():
            self._storage.delete(name)

    def has(self, name: str) -> bool:
        with self._asking():
            return self._storage.exists(name)

    def names_in(self, folder: str) -> list[str]:
        try:
            with self._asking(FileNotFoundError):
                return self._storage.listdir(folder)[1]
        except FileNotFoundError:
            return []

    def works(self) -> bool:
        """Whether a file can be written, read back and removed."""
        name = f"trial-{secrets.token_hex(16)}"
        try:
            self.write(name, [name.encode()])
            try:
                return b"".join(self.read(name)) == name.encode()
            finally:
                self.delete(name)
        except (StoreDown, FileNotFoundError, Damaged):
            return False

    @contextmanager
    def _asking(self, *expected: type[Exception]) -> Iterator[None]:
        try:
            yield
        except expected:
            raise
        except Exception as error:
            # A store is sent hashed names and no text, so its message can be logged.
            logger.warning("The vault's store %s failed: %s: %s", self.label, type(error).__name__, error)
            raise StoreDown from error


def stores() -> list[Store]:
    """In the order that the operator gave, which is the order in which they are filled and read."""
    return [_opened(address) for address in settings.ENGRAM_VAULT_STORES]


@cache
def _opened(address: Address) -> Store:
    return Store(address)
