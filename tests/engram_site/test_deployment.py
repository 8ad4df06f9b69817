import os
import subprocess
import sys
from pathlib import Path

import pytest
from django.db import connection

from engram_site.core.errors import CoreError


def test_the_deployment_check_is_clean_behind_a_tls_proxy(tmp_path):
    environment = {
        **os.environ,
        "ENGRAM_HOME": str(tmp_path),
        "ENGRAM_PUBLIC_URL": "https://memory.example.com",
        "ENGRAM_SECRET_KEY": os.urandom(32).hex(),
    }
    command = [sys.executable, Path(__file__).parents[2] / "manage.py", "check", "--deploy", "--fail-level=WARNING"]

    done = subprocess.run(command, env=environment, capture_output=True, text=True)

    assert done.returncode == 0, done.stderr


def test_behind_tls_pages_are_redirected_and_probes_and_the_api_are_not(client, ana, settings):
    settings.SECURE_SSL_REDIRECT, settings.SECURE_SSL_HOST = True, "memory.example.com"

    assert client.get("/sign-in")["Location"] == "https://memory.example.com/sign-in"
    assert [client.get(path, HTTP_HOST="10.0.0.7").status_code for path in ("/healthz", "/readyz")] == [200, 200]
    assert client.get("/api/v1/whoami").status_code == 401


def test_readiness_fails_without_the_shared_storage(client, db, settings, tmp_path):
    settings.FILE_UPLOAD_TEMP_DIR = tmp_path / "unmounted"

    response = client.get("/readyz")

    assert (response.status_code, response.content) == (503, b"no storage\n")


def test_django_gives_no_connection_to_a_role_that_bypasses_row_level_security(db):
    superuser = type(connection.copy())({**connection.settings_dict, "USER": "postgres", "OPTIONS": {}})

    for _ in range(2):
        with pytest.raises(CoreError, match="superuser or has BYPASSRLS"):
            superuser.cursor()
