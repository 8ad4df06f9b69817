"""What every request passes first: the rate limits on the way in, and the metrics and the log on the way out."""

import logging
import time

from django.conf import settings
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from accounts.activity import mark_active
from accounts.secrets import organization_of
from accounts.tokens import bearer_secret
from engram_site.api.problems import problem_for, problem_headers
from engram_site.api.shortcut import PREFIX
from engram_site.operations.exchange import start_exchange
from engram_site.operations.tallies import count, observe
from engram_site.operations.throttling import Limits, TooFast, forget_whole_allowances

logger = logging.getLogger("engram.requests")

MCP_PATHS = ("/mcp", "/mcp/")
# The application behind sets this in the scope, to the pattern that matched. A path itself may hold names or secrets.
ROUTE = "engram.route"

_METHODS = {"GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"}
_PUBLIC_ROUTE = f"{PREFIX}schema"
_HUNG_UP = 499


class Door:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app
        self.limits = Limits(settings.ENGRAM_REQUESTS_PER_MINUTE, settings.ENGRAM_FAILED_REQUESTS_PER_MINUTE)
        self.logs_requests = settings.ENGRAM_LOG_REQUESTS

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            if scope["type"] == "lifespan":
                start_exchange({self.limits.allowances.settle: 0, forget_whole_allowances: 60})
            await self.app(scope, receive, send)
            return
        began, answer = time.perf_counter(), _Answer(send)
        try:
            path = scope["path"]
            takes_token = path.startswith(PREFIX) or path in MCP_PATHS or path == "/metrics"
            await (self._within_limits if takes_token else self.app)(scope, receive, answer)
        except Exception:
            answer.status = 500
            raise
        finally:
            self._report(scope, answer.status, time.perf_counter() - began)

    async def _within_limits(self, scope: Scope, receive: Receive, answer: "_Answer") -> None:
        secret, address = _secret(scope), (scope.get("client") or [""])[0]
        try:
            token = self.limits.admit(secret, address)
        except TooFast as refusal:
            headers = {**problem_headers(refusal), "Retry-After": str(refusal.seconds), "Cache-Control": "no-store"}
            await Response(problem_for(refusal).as_json(), refusal.status, headers)(scope, receive, answer)
            return
        await self.app(scope, receive, answer)
        if answer.status == 401:
            self.limits.failed(token, address)
        elif answer.status < 300 and scope["path"] != _PUBLIC_ROUTE:
            self.limits.authenticated(token)
            mark_active(organization_of(secret))

    def _report(self, scope: Scope, status: int, seconds: float) -> None:
        route, method = scope.get(ROUTE, "none"), scope["method"] if scope["method"] in _METHODS else "other"
        count(("requests", route, method, status))
        observe(("request_seconds", route), seconds)
        if self.logs_requests:
            fields = {"method": method, "route": route, "status": status, "ms": round(seconds * 1000, 1)}
            logger.info("%(method)s %(route)s %(status)s in %(ms)s ms", fields, extra={"fields": fields})


class _Answer:
    """Sends a response, and keeps its status."""

    def __init__(self, send: Send) -> None:
        self.send, self.status = send, _HUNG_UP

    async def __call__(self, message: Message) -> None:
        self.status = message.get("status", self.status)
        await self.send(message)


def _secret(scope: Scope) -> str:
    for name, value in scope["headers"]:
        if name == b"authorization":
            return bearer_secret(value.decode("latin-1"))
    return ""
