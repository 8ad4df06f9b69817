from __future__ import annotations

from typing import TYPE_CHECKING

from engram_client.encoding import segment
from engram_client.messages import Steps
from engram_client.session import Pages, Session, listing, verb

if TYPE_CHECKING:
    from decimal import Decimal

    from engram_client import accounting


class WalletVerbs(Session):
    @verb
    def prices(self) -> Steps[accounting.Prices]:
        return self._call("GET", "prices")

    @verb
    def wallet(self, user: str | None = None) -> Steps[accounting.Wallet]:
        """Yours, an agent's of yours or, for an admin, any member's."""
        return self._call("GET", "wallet", user=user)

    @listing
    def wallets(self, *, limit: int | None = None) -> Pages[accounting.Wallet]:
        return Pages("wallets", limit)

    @listing
    def statement(self, user: str | None = None, *, limit: int | None = None) -> Pages[accounting.StatementLine]:
        """What went into and out of a wallet, newest first."""
        return Pages("wallet/statement", limit, user=user)

    @verb
    def fund_wallet(self, user: str, amount: Decimal | int | str) -> Steps[accounting.Wallet]:
        """As an admin, add to a user's funds. A negative amount takes unspent funds back."""
        return self._call("POST", f"wallets/{segment(user)}/fund", amount=str(amount))

    @verb
    def cap_wallet(self, user: str, cap: Decimal | int | str | None) -> Steps[accounting.Wallet]:
        """As an admin, set the most that a user may have spent in all. None removes the cap."""
        path = f"wallets/{segment(user)}/cap"
        return self._call("DELETE", path) if cap is None else self._call("POST", path, cap=str(cap))
