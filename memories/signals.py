"""How later layers hear of what happens to memories. Receivers run in the same transaction."""

from django.dispatch import Signal

# With `memories`, the new ones of one owner, `source`, the first that they came from, and `found`, all
# the memories of each source by its id.
derived = Signal()
# With `memories`, each of which its owner has stated again, and when.
repeated = Signal()
# With `serials`, while the rows still exist.
erasing = Signal()
# With `source_ids`, while the rows still exist.
erasing_sources = Signal()
# With `memory`, which its owner no longer believes.
retired = Signal()
# With `memory`, which its owner believes again.
restored = Signal()
# With `serials`, just before they change hands.
passing = Signal()
