"""Uvicorn's fast HTTP parser with a limit on a request's headers, which it would otherwise buffer without end."""

import json

from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

MAX_HEAD = 2**16
_PROBLEM = {
    "type": "about:blank",
    "title": "Request Header Fields Too Large",
    "status": 431,
    "code": "too_large",
    "detail": f"A request's URL and headers may hold {MAX_HEAD // 2**10} kB at most.",
}
_REFUSAL = json.dumps(_PROBLEM).encode()
_ANSWER = (
    b"HTTP/1.1 431 Request Header Fields Too Large\r\ncontent-type: application/problem+json\r\nconnection: close\r\n"
    b"content-length: %d\r\n\r\n%s" % (len(_REFUSAL), _REFUSAL)
)


class BoundedProtocol(HttpToolsProtocol):
    # What has arrived since the last whole head or piece of a body.
    unparsed = 0

    def data_received(self, data: bytes) -> None:
        # In pieces that end at the limit, so that it does not matter how the bytes were cut on their way.
        while data and not self.transport.is_closing():
            room = MAX_HEAD - self.unparsed
            if not room:
                self.transport.write(_ANSWER)
                self.transport.close()
                return
            piece, data = data[:room], data[room:]
            self.unparsed += len(piece)
            super().data_received(piece)

    def on_headers_complete(self) -> None:
        self.unparsed = 0
        super().on_headers_complete()

    def on_body(self, body: bytes) -> None:
        self.unparsed = 0
        super().on_body(body)
