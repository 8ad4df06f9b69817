"""What a note rests on: sources and completed runs, each by identity and hash.

No grant reaches a source, so a note's readers never read its evidence. The editor who attached it vouches for it, and
the evidence holds for as long as that editor can read it.
"""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import timedelta
from typing import Literal, TypedDict

from django.conf import settings
from django.utils import timezone

from accounts.sql import fetch
from notes.models import Layer, Scope

State = Literal["intact", "changed", "lost"]


class Evidence(TypedDict):
    kind: str
    id: str
    digest: str
    holder: str


@dataclass(frozen=True)
class Present:
    """A source or completed run as it is now."""

    kind: str
    digest: str
    readers: list[str]
    is_ready: bool
    # That of the source's project.
    remote: str | None

    def serves(self, scope: Scope, user_id: object) -> bool:
        return str(user_id) in self.readers and (scope.kind != Layer.REPOSITORY or self.remote == scope.name)


# An artifact's digest also names the last version that had other bytes, so going back to old bytes is still a change.
_PRESENT = """
    SELECT s.id::text, 'source', coalesce(
               (SELECT newest.cid || ':' || coalesce((
                           SELECT max(v.number) FROM memories_artifactversion v
                           JOIN memories_storedfile f ON f.id = v.file_id
                           WHERE v.artifact_id = s.id AND f.cid <> newest.cid), 0)
                FROM memories_artifactversion n JOIN memories_storedfile newest ON newest.id = n.file_id
                WHERE n.artifact_id = s.id ORDER BY n.number DESC LIMIT 1),
               encode(sha256(convert_to(s.text || coalesce((
                   SELECT string_agg(m.fingerprint::text, ' ' ORDER BY m.position)
                   FROM memories_message m WHERE m.source_id = s.id), ''), 'UTF8')), 'hex')),
           ARRAY(SELECT u.id::text FROM accounts_user u WHERE u.id = s.owner_id AND u.status = 'active'),
           s.status = 'ready', (SELECT lower(p.remote) FROM memories_project p WHERE p.id = s.project_id)
    FROM memories_source s
    WHERE s.id = ANY(%(ids)s::uuid[]) AND (s.tier = 'lasting' OR s.tier = 'working' AND s.created_at > %(oldest)s)
    UNION ALL
    SELECT c.id::text, 'run',
           encode(sha256(convert_to(concat_ws(' ', c.id, r.workflow_id, r.crew_id, r.worker_id,
                                              extract(epoch FROM c.closed_at)), 'UTF8')), 'hex'),
           ARRAY(SELECT u.id::text FROM accounts_user u WHERE u.status = 'active' AND u.id IN (
               SELECT m.user_id FROM notes_membership m WHERE m.content_object_id = r.workspace_id
               UNION ALL SELECT c.owner_id WHERE r.workspace_id IS NULL)),
           true, NULL
    FROM notes_run r JOIN memories_context c ON c.id = r.context_id
    WHERE r.context_id = ANY(%(ids)s::uuid[]) AND c.closed_at IS NOT NULL"""


def look_up(ids: Collection[object]) -> dict[str, Present]:
    if not ids:
        return {}
    oldest = timezone.now() - timedelta(days=settings.ENGRAM_WORKING_MEMORY_DAYS)
    rows = fetch(_PRESENT, {"ids": [str(wanted) for wanted in ids], "oldest": oldest})
    return {row[0]: Present(*row[1:]) for row in rows}


def state_of(evidence: Evidence, now: Present | None, scope: Scope) -> State:
    if now is None or not now.serves(scope, evidence["holder"]):
        return "lost"
    return "intact" if now.digest == evidence["digest"] else "changed"
