"""An authorization request that passed its checks, signed so that the browser can carry it to the consent page."""

from dataclasses import asdict, dataclass
from datetime import timedelta
from urllib.parse import urlencode, urlsplit

from django.core import signing

from accounts.actor import Ability
from accounts.connections import CodeTerms
from accounts.errors import Invalid

# The abilities that MCP's tools need.
SCOPES = [Ability.RECALL.value, Ability.WRITE.value, Ability.SHARE.value, Ability.ACCEPT.value]
_PATIENCE = timedelta(hours=1)
_SALT = "oauth-consent"


@dataclass(frozen=True)
class Asking:
    terms: CodeTerms
    client_name: str
    abilities: list[str]
    state: str | None

    def signed(self) -> str:
        return signing.dumps(asdict(self), salt=_SALT, compress=True)

    @classmethod
    def from_signed(cls, text: str) -> "Asking":
        try:
            fields = signing.loads(text, salt=_SALT, max_age=_PATIENCE)
        except signing.BadSignature:
            raise Invalid("This request has expired or is damaged. Connect again from the application.") from None
        return cls(**fields | {"terms": CodeTerms(**fields["terms"])})

    @property
    def destination(self) -> str:
        """Where the answer goes. A client can claim any name, so this is what a person can go by."""
        uri = urlsplit(self.terms.redirect_uri)
        return str(uri.hostname) if uri.scheme in ("http", "https") else f"{uri.scheme}://{uri.hostname or ''}"

    def answer(self, **fields: str) -> str:
        uri = self.terms.redirect_uri
        state = {} if self.state is None else {"state": self.state}
        return f"{uri}{'&' if '?' in uri else '?'}{urlencode(fields | state)}"
