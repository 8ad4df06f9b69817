"""A Django storage on a Kubo node, through its HTTP API. Names are paths in the node's own file system."""

import json
from collections.abc import Iterator
from contextlib import closing, suppress
from typing import Any

import httpx
from django.core.files import File
from django.core.files.storage import Storage

from vault.streams import BLOCK, Damaged, stream_of

_BLOCKS_PER_CALL = 200
_FOLDER = 1


class NodeError(OSError):
    """The node answered, and could not do it."""


class IpfsStorage(Storage):
    """Deleting a file removes its blocks, so no two files may have the same content. Ciphertexts never do."""

    def __init__(self, url: str, root: str) -> None:
        self.root = root
        # Offline, so that a missing block is an error and not a search of the network.
        self.node = httpx.Client(
            base_url=f"{url}/api/v0/", params={"offline": True}, timeout=httpx.Timeout(60, connect=3), trust_env=False
        )

    def get_available_name(self, name: str, max_length: int | None = None) -> str:
        return name

    def exists(self, name: str) -> bool:
        return self._cid_of(name) is not None

    def listdir(self, path: str) -> tuple[list[str], list[str]]:
        entries = self._call("files/ls", arg=self._path(path), long=True)[0]["Entries"] or []
        folders = [entry["Name"] for entry in entries if entry["Type"] == _FOLDER]
        return folders, [entry["Name"] for entry in entries if entry["Type"] != _FOLDER]

    def delete(self, name: str) -> None:
        with suppress(FileNotFoundError):
            cid = self._cid_of(name, if_damaged="")
            if cid is not None:
                self._call("files/rm", arg=self._path(name), force=True)
                self._remove_blocks(cid)

    def _open(self, name: str, mode: str = "rb") -> File[bytes]:
        try:
            reply = self._send("files/read", arg=self._path(name))
        except NodeError:
            raise Damaged from None
        return File(stream_of(_body(reply)), name)

    def _save(self, name: str, content: File[Any]) -> str:
        # Pinned until it has a name, in case the node collects its garbage meanwhile.
        options = {"cid-version": 1, "chunker": f"size-{BLOCK}", "pin": True}
        cid = self._call("add", files={"file": ("file", content.file)}, **options)[-1]["Hash"]
        try:
            if self._cid_of(name, if_damaged="") != cid:
                self.delete(name)
                self._call("files/cp", arg=[f"/ipfs/{cid}", self._path(name)], parents=True)
        finally:
            self._call("pin/rm", arg=cid)
        return name

    def _path(self, name: str) -> str:
        return f"{self.root}/{name}"

    def _cid_of(self, name: str, if_damaged: str | None = None) -> str | None:
        try:
            return str(self._call("files/stat", arg=self._path(name))[0]["Hash"])
        except FileNotFoundError:
            return None
        except NodeError:
            return if_damaged

    def _remove_blocks(self, root: str) -> None:
        """Now, and not at the node's next garbage collection, which is off by default."""
        if root:
            links = self._call("refs", arg=root, recursive=True, unique=True)
            blocks = [root, *(link["Ref"] for link in links if link["Ref"])]
            for start in range(0, len(blocks), _BLOCKS_PER_CALL):
                self._call("block/rm", arg=blocks[start : start + _BLOCKS_PER_CALL], force=True)

    def _call(self, command: str, **arguments: Any) -> list[Any]:
        with closing(self._send(command, **arguments)) as reply:
            return [json.loads(line) for line in reply.read().splitlines() if line]

    def _send(self, command: str, files: Any = None, **arguments: Any) -> httpx.Response:
        reply = self.node.send(self.node.build_request("POST", command, params=arguments, files=files), stream=True)
        if reply.is_success:
            return reply
        with closing(reply):
            message = reply.read().decode(errors="replace")[:500]
        if "file does not exist" in message:
            raise FileNotFoundError(message)
        if reply.status_code == httpx.codes.INTERNAL_SERVER_ERROR:
            raise NodeError(message)
        raise ConnectionError(f"The node answered {reply.status_code}.")


def _body(reply: httpx.Response) -> Iterator[bytes]:
    with closing(reply):
        yield from reply.iter_bytes(BLOCK)
