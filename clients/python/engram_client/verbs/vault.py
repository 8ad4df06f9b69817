from __future__ import annotations

from os import PathLike
from typing import TYPE_CHECKING, Literal, Unpack

from engram_client.encoding import segment
from engram_client.messages import Steps
from engram_client.session import File, Pages, Session, listing, verb

if TYPE_CHECKING:
    from engram_client import vault_types as types


class VaultVerbs(Session):
    """`agent` names an agent that you are responsible for, to work on its vault."""

    @verb
    def store(
        self,
        file: File | None = None,
        *,
        memory: str | None = None,
        artifact: str | None = None,
        version: int | None = None,
        **policy: Unpack[types.PolicyOptions],
    ) -> Steps[types.ChangedObject]:
        """Keep a file, given as a path or as (name, bytes), or a copy of a memory or an artifact of yours."""
        fields = {"memory": memory, "artifact": artifact, "version": version, **policy}
        return self._call("POST", "vault", **fields) if file is None else self._upload("vault", file, **fields)

    @verb
    def retrieve(self, cid: str, *, agent: str | None = None) -> Steps[bytes]:
        return (yield from self._exchange("GET", f"vault/{segment(cid)}", {"agent": agent})).body

    @verb
    def retrieve_to(self, cid: str, file: str | PathLike[str], *, agent: str | None = None) -> Steps[None]:
        """Stream the bytes into a file."""
        return self._save(file, "GET", f"vault/{segment(cid)}", agent=agent)

    @listing
    def vault_objects(
        self,
        *,
        status: Literal["active", "inactive", "all"] = "active",
        agent: str | None = None,
        limit: int | None = None,
    ) -> Pages[types.VaultObject]:
        return Pages("vault", limit, status=status, agent=agent)

    @verb
    def vault_object(self, cid: str, *, agent: str | None = None) -> Steps[types.VaultObject]:
        return self._call("GET", f"vault/{segment(cid)}/status", agent=agent)

    @verb
    def renew(self, cid: str, ttl_days: int | None = None, *, agent: str | None = None) -> Steps[types.ChangedObject]:
        return self._call("POST", f"vault/{segment(cid)}/renew", ttl_days=ttl_days, agent=agent)

    @verb
    def prune(self, cid: str, *, agent: str | None = None) -> Steps[types.ChangedObject]:
        """Drop it from the active index, and leave its bytes."""
        return self._call("POST", f"vault/{segment(cid)}/prune", agent=agent)

    @verb
    def purge(self, cid: str, *, agent: str | None = None) -> Steps[types.Purged]:
        """Remove its bytes from every store."""
        return self._call("POST", f"vault/{segment(cid)}/purge", agent=agent)

    @verb
    def recover(self) -> Steps[types.Recovered]:
        """Rebuild your index from the stores."""
        return self._call("POST", "vault/recover")

    @verb
    def vault_identity(self) -> Steps[types.Identity]:
        return self._call("GET", "vault/identity")

    @verb
    def delegate(self, cid: str, to: str, *, ttl_seconds: int | None = None) -> Steps[types.Delegated]:
        """Issue a capability token to a did:key, or to a colleague by name."""
        return self._call("POST", f"vault/{segment(cid)}/delegate", to=to, ttl_seconds=ttl_seconds)

    @listing
    def capabilities(
        self, *, cid: str | None = None, agent: str | None = None, limit: int | None = None
    ) -> Pages[types.Capability]:
        return Pages("capabilities", limit, cid=cid, agent=agent)

    @verb
    def revoke_capability(self, id: str, *, agent: str | None = None) -> Steps[None]:
        return self._call("DELETE", f"capabilities/{segment(id)}", agent=agent)

    @verb
    def verify_capability(
        self, token: str, *, recipient: str | None = None, issuer: str | None = None
    ) -> Steps[types.CapabilityTerms]:
        """Raises `Forbidden` for a token that is malformed, altered, expired or for another recipient."""
        return self._call("POST", "capabilities/verify", token=token, recipient=recipient, issuer=issuer)

    @verb
    def redeem(self, token: str, *, proof: str | None = None) -> Steps[bytes]:
        """A token for a key that you hold yourself needs a new `proof` each time."""
        return (yield from self._exchange("POST", "capabilities/redeem", {"token": token, "proof": proof})).body

    @verb
    def redeem_to(self, token: str, file: str | PathLike[str], *, proof: str | None = None) -> Steps[None]:
        """Stream the bytes into a file."""
        return self._save(file, "POST", "capabilities/redeem", token=token, proof=proof)
