"""Checkpoints on an EVM chain: each is the data of a transaction from an account to itself, so there is no contract.

This needs the extra `chain`, and no Django. Import it only where a chain has been asked for.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from hashlib import sha256

from trail.proofs import Anchor, Checkpoint, Unproven
from trail.recursion import keeping_recursion_limit

with keeping_recursion_limit():
    from eth_typing import HexStr
    from web3 import HTTPProvider, Web3
    from web3.exceptions import TransactionNotFound, Web3Exception, Web3RPCError
    from web3.middleware import ExtraDataToPOAMiddleware, SignAndSendRawMiddlewareBuilder

TIMEOUT = 10


class ChainFault(Exception):
    """Its message never has the node's URL, which often holds a key."""


def mark_of(checkpoint: Checkpoint) -> bytes:
    """It tells the chain's readers nothing, not even the log's size."""
    return b"engram1:" + sha256(checkpoint.statement()).digest()


class Chain:
    def __init__(self, url: str) -> None:
        self._web3 = Web3(HTTPProvider(url, {"timeout": TIMEOUT}, exception_retry_configuration=None))
        # Some chains' blocks have a longer header than Ethereum's.
        self._web3.middleware_onion.inject(ExtraDataToPOAMiddleware, layer=0)
        with _asking():
            self.id = self._web3.eth.chain_id

    def pay_with(self, private_key: str) -> None:
        try:
            account = self._web3.eth.account.from_key(private_key)
        except ValueError:
            raise ChainFault("The account's private key must be 64 hexadecimal digits.") from None
        self._web3.middleware_onion.inject(SignAndSendRawMiddlewareBuilder.build(account), layer=0)
        self._address = account.address

    def send(self, checkpoint: Checkpoint) -> str:
        with _asking():
            sent = self._web3.eth.send_transaction(
                {"from": self._address, "to": self._address, "data": mark_of(checkpoint)}
            )
        return sent.to_0x_hex()

    def knows(self, transaction: str) -> bool:
        with _asking():
            try:
                return bool(self._web3.eth.get_transaction(HexStr(transaction)))
            except TransactionNotFound:
                return False

    def block_of(self, transaction: str, confirmations: int) -> int | None:
        """None until this many blocks, its own among them, hold the transaction."""
        with _asking():
            try:
                block = self._web3.eth.get_transaction_receipt(HexStr(transaction))["blockNumber"]
            except TransactionNotFound:
                return None
            return block if self._web3.eth.block_number - block + 1 >= confirmations else None

    def time_of(self, anchor: Anchor, checkpoint: Checkpoint) -> datetime:
        """When the chain took this checkpoint. Raises `Unproven` if it did not."""
        if anchor.chain_id != self.id:
            raise Unproven(f"The anchor is on chain {anchor.chain_id}, and this node serves chain {self.id}.")
        if self.block_of(anchor.transaction, 1) != anchor.block:
            raise Unproven("The chain does not have the anchor's transaction in that block.")
        with _asking():
            if self._web3.eth.get_transaction(HexStr(anchor.transaction))["input"] != mark_of(checkpoint):
                raise Unproven("The anchor's transaction does not carry this checkpoint.")
            return datetime.fromtimestamp(self._web3.eth.get_block(anchor.block)["timestamp"], UTC)


@contextmanager
def _asking() -> Iterator[None]:
    try:
        yield
    except Web3RPCError as error:
        raise ChainFault(f"The chain's node refused: {error.message[:200]}") from None
    except (OSError, ValueError, Web3Exception) as error:
        raise ChainFault(f"No answer from an EVM node at that URL ({type(error).__name__}).") from None
