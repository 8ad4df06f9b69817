"""The Merkle tree of RFC 9162, section 2.1, with SHA-256. This needs no Django."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from hashlib import sha256
from typing import NamedTuple

HASH_BYTES = 32


class Peak(NamedTuple):
    """A full subtree, of 2**height leaves. Once its last leaf is appended, its hash never changes."""

    last: int
    height: int


def leaf_hash(entry: bytes) -> bytes:
    return sha256(b"\x00" + entry).digest()


def node_hash(left: bytes, right: bytes) -> bytes:
    return sha256(b"\x01" + left + right).digest()


def peaks_of(leaves: range) -> list[Peak]:
    """The full subtrees that make up a node of the tree, from the left."""
    peaks, start = [], leaves.start
    while start < leaves.stop:
        height = (leaves.stop - start).bit_length() - 1
        start += 2**height
        peaks.append(Peak(start - 1, height))
    return peaks


def joined(peaks: Sequence[bytes]) -> bytes:
    """The hash of the node whose peaks have these hashes."""
    *others, node = peaks
    for left in reversed(others):
        node = node_hash(left, node)
    return node


@dataclass
class Frontier:
    """All that it takes to extend a tree: its size and the hashes of its peaks."""

    size: int = 0
    peaks: list[bytes] = field(default_factory=list)

    def append(self, leaf: bytes) -> list[bytes]:
        """Returns the hashes of the full subtrees that end in this leaf, by height, so its own comes first."""
        completed = [leaf]
        self.size += 1
        while self.size % 2 ** len(completed) == 0:
            completed.append(node_hash(self.peaks.pop(), completed[-1]))
        self.peaks.append(completed[-1])
        return completed

    @property
    def root(self) -> bytes:
        return joined(self.peaks) if self.peaks else sha256().digest()


def inclusion_nodes(position: int, size: int) -> list[range]:
    """The nodes whose hashes prove a leaf, from the bottom up."""
    siblings, node = [], range(size)
    while node.stop - node.start > 1:
        node, sibling = _descend(node, position)
        siblings.append(sibling)
    return siblings[::-1]


def consistency_nodes(old_size: int, size: int) -> list[range]:
    """The nodes whose hashes prove that a tree extends its first `old_size` leaves, from the bottom up."""
    siblings, node = [], range(size)
    while node.stop > old_size:
        node, sibling = _descend(node, old_size - 1)
        siblings.append(sibling)
    # A node that starts at the first leaf is the old tree itself, whose root the verifier has.
    return ([node] if node.start else []) + siblings[::-1]


def proves_inclusion(leaf: bytes, position: int, size: int, path: Sequence[bytes], root: bytes) -> bool:
    if not 0 <= position < size or not _fits([leaf, *path], 1 + len(nodes := inclusion_nodes(position, size))):
        return False
    for node, sibling in zip(nodes, path, strict=True):
        leaf = node_hash(sibling, leaf) if node.start < position else node_hash(leaf, sibling)
    return leaf == root


def proves_consistency(old_size: int, old_root: bytes, size: int, root: bytes, path: Sequence[bytes]) -> bool:
    if not 0 < old_size <= size or not _fits(path, len(nodes := consistency_nodes(old_size, size))):
        return False
    steps = list(zip(nodes, path, strict=True))
    old = new = old_root if old_size == size or old_size.bit_count() == 1 else steps.pop(0)[1]
    for node, sibling in steps:
        if node.start < old_size:
            old, new = node_hash(sibling, old), node_hash(sibling, new)
        else:
            new = node_hash(new, sibling)
    return (old, new) == (old_root, root)


def _descend(node: range, position: int) -> tuple[range, range]:
    """The child that holds this leaf, and the other. The left one has the largest power of two that leaves a right."""
    middle = node.start + 2 ** ((node.stop - node.start - 1).bit_length() - 1)
    left, right = range(node.start, middle), range(middle, node.stop)
    return (left, right) if position < middle else (right, left)


def _fits(hashes: Sequence[bytes], count: int) -> bool:
    return len(hashes) == count and all(len(each) == HASH_BYTES for each in hashes)
