"""A transport for a process that lives for a call or two, where importing httpx would be most of its life."""

from contextlib import closing
from http.client import HTTPConnection, HTTPException, HTTPSConnection
from urllib.parse import urlsplit

from engram_client.errors import Unreachable
from engram_client.messages import Request, Response


class Direct:
    """One connection for each request, straight to the server. It takes no proxy and no upload."""

    def send(self, request: Request) -> Response:
        if request.upload or request.save_to:
            raise ValueError("An upload, or a download to a file, needs the default transport.")
        url = urlsplit(request.url)
        connect = HTTPSConnection if url.scheme == "https" else HTTPConnection
        try:
            with closing(connect(url.netloc, timeout=request.timeout)) as connection:
                target = url._replace(scheme="", netloc="").geturl()
                connection.request(request.method, target, request.body, request.headers)
                reply = connection.getresponse()
                return Response(reply.status, {name.lower(): value for name, value in reply.getheaders()}, reply.read())
        except (OSError, HTTPException) as error:
            raise Unreachable(str(error) or type(error).__name__, isinstance(error, ConnectionRefusedError)) from error

    def close(self) -> None:
        pass
