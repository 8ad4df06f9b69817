"""An OpenAI-compatible endpoint on loopback. Its models are the default one, turned into a space of any width."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest
from django.conf import settings

from memories.embedding.files import DEFAULT_MODEL
from memories.embedding.loading import open_embedder

__all__ = ["endpoint"]


@pytest.fixture(scope="module")
def endpoint():
    embedder = open_embedder(DEFAULT_MODEL, settings.ENGRAM_MODELS_DIR)
    random = np.random.default_rng(0)
    turns = {str(width): np.linalg.qr(random.normal(size=(width, 384)))[0] for width in (384, 3072)}

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            server.keys.append(self.headers["Authorization"])
            if self.path != "/v1/embeddings" or body["model"] not in turns:
                return self.send_error(404)
            vectors = (3 * turns[body["model"]] @ each.vector for each in embedder.embed_texts(body["input"]))
            data = [{"index": index, "embedding": vector.tolist()} for index, vector in enumerate(vectors)]
            self.send_response(200)
            self.end_headers()
            return self.wfile.write(json.dumps({"data": data[::-1]}).encode())

        def log_message(self, *arguments):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.keys, server.url = [], f"http://127.0.0.1:{server.server_port}/v1"
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        yield server
        server.shutdown()
