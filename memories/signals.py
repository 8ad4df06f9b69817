"""How later layers hear of what happens to memories. Receivers run in the same transaction."""

from django.dispatch import Signal

# With `memories`, the new ones of one owner, and `source`, the first that they came from.
derived = Signal()
# With `serials`, while the rows still exist.
erasing = Signal()
# With `source_ids`, while the rows still exist.
erasing_sources = Signal()
# With `memory`, which its owner no longer believes.
retired = Signal()
