"""A repository's identity, which each revision of its notes pins."""

from memories.folders import normal_remote
from notes.models import Scope

_PROVIDERS = {"github.com": "github", "gitlab.com": "gitlab", "bitbucket.org": "bitbucket"}


def name_of(remote: str) -> str:
    """`host/owner/name`. Credentials in the URL are no part of it, so a rotated token changes nothing."""
    return normal_remote(remote).lower()


def identify(repository: Scope, remote: str | None, provider: str | None, remote_id: str | None) -> None:
    """Set what is given. Changes are counted, so that going back to an old identity does not revive its pins."""
    before = repository.identity or {}
    repository.name = name_of(remote) if remote else repository.name
    host, _, path = repository.name.partition("/")
    owner, _, name = path.rpartition("/")
    known_provider = before["provider"] if before.get("host") == host else _PROVIDERS.get(host, "git")
    identity = {
        "provider": provider.lower() if provider else known_provider,
        "host": host,
        "remote_id": remote_id or before.get("remote_id"),
        "owner": owner,
        "name": name,
        "changes": before.get("changes", 0),
    }
    if before and identity != before:
        identity["changes"] += 1
    repository.identity = identity
