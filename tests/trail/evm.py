"""eth-tester's EVM as a JSON-RPC node on loopback."""

import json
import threading
from functools import cache
from http.server import BaseHTTPRequestHandler, HTTPServer

from django.conf import settings

from trail.recursion import keeping_recursion_limit


class Node(HTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        with keeping_recursion_limit():
            from web3 import EthereumTesterProvider, Web3

            self.web3 = Web3(EthereumTesterProvider(), middleware=[])
        self.eth, self.testing = self.web3.eth, self.web3.testing
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def fund(self):
        self.eth.send_transaction({"to": self.payer.address, "value": 10**18, "gas": 21_000})


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request, web3 = json.loads(self.rfile.read(int(self.headers["Content-Length"]))), self.server.web3
        try:
            reply = web3.provider.request_func(web3, web3.middleware_onion)(request["method"], request["params"])
        except Exception as refusal:
            reply = {"error": {"code": -32000, "message": str(refusal)}}
        self.send_response(200)
        self.end_headers()
        self.wfile.write(web3.to_json({**reply, "jsonrpc": "2.0", "id": request["id"]}).encode())

    def log_message(self, *arguments):
        pass


_shared_node = cache(Node)


def start_evm(monkeypatch, confirmations):
    """Engram anchors with the new account `payer`, which has no money until `fund()`."""
    node = _shared_node()
    node.payer = node.eth.account.create()
    chosen = {"URL": node.url, "PRIVATE_KEY": node.payer.key.hex(), "CONFIRMATIONS": confirmations}
    for name, value in chosen.items():
        monkeypatch.setattr(settings, f"ENGRAM_CHAIN_{name}", value)
    monkeypatch.setattr(settings, "ENGRAM_ATTEST_ON_CHAIN", True)
    return node
