"""What a load balancer or an orchestrator asks. The answers hold nothing that a stranger may not know."""

import os

import psycopg
from django.conf import settings
from django.db import connection
from django.http import HttpRequest, HttpResponse
from django.views.decorators.cache import never_cache

_PATIENCE_SECONDS = 2


def healthz(request: HttpRequest) -> HttpResponse:
    """Says that the web process answers, and nothing else."""
    return HttpResponse("ok\n", content_type="text/plain")


@never_cache
def readyz(request: HttpRequest) -> HttpResponse:
    """Says whether it can serve. It can without the broker, since work waits in the database."""
    missing = [name for name, works in (("database", _database_answers), ("storage", _storage_is_there)) if not works()]
    words = f"no {' and no '.join(missing)}\n" if missing else "ok\n"
    return HttpResponse(words, content_type="text/plain", status=503 if missing else 200)


def _database_answers() -> bool:
    try:
        # The pool tries a connection before it hands it out.
        with connection.pool.connection(timeout=_PATIENCE_SECONDS):  # type: ignore[attr-defined]
            return True
    except psycopg.Error:
        return False


def _storage_is_there() -> bool:
    return os.access(settings.FILE_UPLOAD_TEMP_DIR, os.W_OK)
