"""A task's result is verbatim, except where it quotes a memory that has since been erased."""

from collections.abc import Sequence
from typing import Any

from django.db.models import TextField, Value
from django.db.models.functions import Replace

from accounts.sql import fetch
from memories.erasure import QUOTE_FROM, forget_replies
from sharing.models import Task

ERASED = "[erased]"

# The log of reads says which sub-agents were shown a memory, so no other result is searched.
_QUOTES = f"""
    WITH going AS MATERIALIZED (
        SELECT id, owner_id, rtrim(text, '.!。') AS words FROM memories_memory
        WHERE serial = ANY(%s::bigint[]) AND tier = 'lasting' AND length(text) >= {QUOTE_FROM}
    ), shown AS MATERIALIZED (
        SELECT DISTINCT t.id AS task, unnest(r.memories) AS memory
        FROM sharing_read r JOIN sharing_task t ON t.agent_id = r.reader_id
        WHERE r.owner_id IN (SELECT owner_id FROM going) AND t.result IS NOT NULL)
    SELECT t.id, m.words FROM shown JOIN going m ON m.id = shown.memory JOIN sharing_task t ON t.id = shown.task
    WHERE strpos(t.result, m.words) > 0 ORDER BY t.id, length(m.words) DESC
"""


def erase_quotes(*, serials: Sequence[int], **signal: Any) -> None:
    quotes = fetch(_QUOTES, [list(serials)])
    for task_id, words in quotes:
        Task.objects.filter(id=task_id).update(
            result=Replace("result", Value(words), Value(ERASED), output_field=TextField())
        )
    forget_replies([task_id for task_id, _ in quotes])
