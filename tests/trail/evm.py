"""eth-tester's EVM, standing where the HTTP provider would."""

from django.conf import settings


def start_evm(monkeypatch, confirmations):
    """Engram anchors with the account `payer`, which has no money until `fund()`."""
    from web3 import EthereumTesterProvider, Web3

    web3 = Web3(EthereumTesterProvider())
    web3.payer, tester = web3.eth.account.create(), web3.provider.ethereum_tester
    web3.fund = lambda: web3.eth.send_transaction({"to": web3.payer.address, "value": 10**18})
    monkeypatch.setattr("trail.chain.HTTPProvider", lambda *args, **options: EthereumTesterProvider(tester))
    monkeypatch.setattr(settings, "ENGRAM_ATTEST_ON_CHAIN", True)
    monkeypatch.setattr(settings, "ENGRAM_CHAIN_PRIVATE_KEY", web3.payer.key.hex())
    monkeypatch.setattr(settings, "ENGRAM_CHAIN_CONFIRMATIONS", confirmations)
    return web3
