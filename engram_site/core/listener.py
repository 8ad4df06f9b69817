import errno
import socket

from engram_site.core.errors import CoreError

# Tells the web process which of its inherited files is the socket.
LISTENER_VARIABLE = "CORE_LISTENER_FD"


def listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family, backlog=2048)
    except (OSError, TypeError) as error:  # A name that cannot be encoded is a TypeError.
        if isinstance(error, OSError) and error.errno == errno.EADDRINUSE:
            raise CoreError(
                f"Port {port} is already in use on {host}. Stop what is using it, "
                "or choose another with `engram serve --port N` (0 takes any free port)."
            ) from error
        raise CoreError(
            f"Cannot listen on {host}, port {port}: {error}. Choose another address with --host and --port."
        ) from error
