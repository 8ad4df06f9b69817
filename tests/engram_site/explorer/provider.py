"""An OpenID Connect provider on loopback, which signs whatever claims a test gives it."""

import hashlib
import json
import secrets
import threading
import time
from base64 import b64encode, urlsafe_b64encode
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

from joserfc import jwt
from joserfc.jwk import ECKey

CLIENT_ID, CLIENT_SECRET = "engram", "client-secret"


def new_key():
    return ECKey.generate_key("P-256", {"kid": "only"})


class Provider(HTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.issuer, self.key, self.codes = f"http://127.0.0.1:{self.server_port}", new_key(), {}
        threading.Thread(target=self.serve_forever, args=[0.05], daemon=True).start()

    def authorize(self, url, key=None, **claims):
        """What the browser is sent back to once someone has signed in at `url`."""
        assert url.startswith(f"{self.issuer}/authorize?")
        asked, code, now = dict(parse_qsl(urlsplit(url).query)), secrets.token_hex(), int(time.time())
        usual = {"iss": self.issuer, "aud": CLIENT_ID, "iat": now, "exp": now + 60, "nonce": asked["nonce"]}
        id_token = jwt.encode({"alg": "ES256", "kid": "only"}, usual | claims, key or self.key)
        self.codes[code] = (asked["code_challenge"], id_token)
        return f"{asked['redirect_uri']}?{urlencode({'code': code, 'state': asked['state']})}"


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        issuer = self.server.issuer
        metadata = {"issuer": issuer, "jwks_uri": f"{issuer}/keys", "id_token_signing_alg_values_supported": ["ES256"]}
        metadata |= {"authorization_endpoint": f"{issuer}/authorize", "token_endpoint": f"{issuer}/token"}
        self.answer(200, {"keys": [self.server.key.as_dict()]} if self.path == "/keys" else metadata)

    def do_POST(self):
        form = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
        challenge, id_token = self.server.codes.pop(form["code"], (None, None))
        proof = urlsafe_b64encode(hashlib.sha256(form["code_verifier"].encode()).digest()).rstrip(b"=").decode()
        client = f"Basic {b64encode(f'{CLIENT_ID}:{CLIENT_SECRET}'.encode()).decode()}"
        if proof == challenge and self.headers["Authorization"] == client:
            self.answer(200, {"access_token": "unused", "token_type": "Bearer", "id_token": id_token})
        else:
            self.answer(400, {"error": "invalid_grant"})

    def answer(self, status, document):
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(document).encode())

    def log_message(self, *arguments):
        pass
