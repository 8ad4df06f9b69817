"""Starts that fail, and starts with settings of their own."""

import socket

import psutil
import psycopg
import pytest

from tests.engram_site.core.installation import Installation, eventually, survivors
from tests.postgres import temporary_postgres

NOTHING_RUNS = {"running": False, "url": None, "processes": []}


@pytest.fixture
def closed_port():
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        yield reserved.getsockname()[1]


@pytest.fixture(scope="module")
def external_url():
    with temporary_postgres(migrated=True) as url:
        yield url


def test_commands_on_an_unused_home_create_nothing(fresh):
    assert fresh.ask("status") == NOTHING_RUNS
    assert "not running" in fresh.run("stop")
    assert "engram serve" in fresh.refusal("doctor")
    assert not fresh.home.path.exists()


def test_a_taken_port_is_named(fresh):
    with socket.create_server(("127.0.0.1", 0)) as other:
        port = other.getsockname()[1]
        message = fresh.refusal("serve", "--port", str(port))
    assert f"Port {port} is already in use" in message
    assert "--port" in message


def test_an_unwritable_home_is_named(tmp_path):
    (tmp_path / "file").touch()
    message = Installation(tmp_path / "file" / "home").refusal("serve")
    assert f"Cannot write to {tmp_path}" in message
    assert "ENGRAM_HOME" in message


def test_an_unreachable_hub_says_how_to_use_a_folder(tmp_path, closed_port, external_url):
    installation = Installation(tmp_path, DATABASE_URL=external_url, HF_ENDPOINT=f"http://127.0.0.1:{closed_port}")
    assert "ENGRAM_EMBEDDING_MODEL" in installation.refusal("serve", "--port", "0")
    assert installation.ask("status") == NOTHING_RUNS


@pytest.mark.parametrize("url", ["banana", "sqlite:///db", "postgresql://ana:hunter2@127.0.0.1:{port}/engram"])
def test_a_bad_database_url_is_named_without_its_password(fresh, closed_port, url):
    message = fresh.refusal("serve", "--port", "0", DATABASE_URL=url.format(port=closed_port))
    assert "DATABASE_URL" in message
    assert "hunter2" not in message
    assert fresh.ask("status") == NOTHING_RUNS


@pytest.mark.parametrize("name", ["ENGRAM_PUBLIC_URL", "ENGRAM_SIGN_IN_LINK_MINUTES"])
def test_a_malformed_setting_is_named(fresh, name):
    assert name in fresh.refusal("user", "add", "ana", **{name: "memory.example"})


def test_a_role_that_bypasses_row_level_security_is_refused(fresh, external_url):
    superuser = external_url.replace("//engram@", "//postgres@")
    assert "plain role" in fresh.refusal("serve", "--port", "0", DATABASE_URL=superuser)
    assert fresh.ask("status") == NOTHING_RUNS


def test_an_unreachable_broker_is_named(fresh, external_url, closed_port):
    settings = {"DATABASE_URL": external_url, "CELERY_BROKER_URL": f"redis://127.0.0.1:{closed_port}/0"}
    assert "CELERY_BROKER_URL" in fresh.refusal("serve", "--port", "0", **settings)
    assert fresh.ask("status") == NOTHING_RUNS


def test_a_child_that_cannot_start_fails_serve_with_its_last_words(fresh):
    fresh.home.cluster.mkdir(parents=True, mode=0o700)
    message = fresh.refusal("serve", "--port", "0")
    assert "The postgres process exited" in message
    assert "postgresql.conf" in message
    assert fresh.ask("status") == NOTHING_RUNS


def test_a_foreground_core_on_an_external_database_ends_with_its_command(fresh, external_url):
    with fresh.begin("serve", "--port", "0", "--foreground", DATABASE_URL=external_url) as command:
        try:
            assert "running at" in command.stdout.readline(), command.stderr.read()
            assert set(fresh.pids()) == {"supervisor", "web", "worker", "beat"}
            fresh.run("user", "add", "ana")  # From a shell without DATABASE_URL.
            family = psutil.Process(command.pid).children(recursive=True)
        finally:
            command.terminate()
        assert command.wait() == 0
    assert survivors(family) == []
    assert not fresh.home.cluster.exists()
    with psycopg.connect(external_url.replace("//engram@", "//postgres@")) as database:
        assert database.execute("SELECT FROM accounts_user WHERE name = 'ana'").rowcount == 1


def test_a_serve_that_is_killed_while_starting_takes_the_core_with_it(fresh):
    with fresh.begin("serve", "--port", "0") as command:
        eventually(lambda: len(psutil.Process(command.pid).children(recursive=True)) > 1)
        command.kill()
    eventually(lambda: fresh.ask("status") == NOTHING_RUNS)


def test_stop_ends_the_orphans_of_a_killed_supervisor_and_keeps_the_database_url(fresh, external_url, closed_port):
    fresh.run("serve", "--port", "0", DATABASE_URL=external_url)
    family = fresh.family()
    family[0].kill()
    fresh.run("stop")
    assert survivors(family) == []

    # The broker is checked after the database, and a start that fails there is quicker than a whole one.
    assert "broker" in fresh.refusal("serve", "--port", "0", CELERY_BROKER_URL=f"redis://127.0.0.1:{closed_port}/0")
    assert not fresh.home.cluster.exists()
    fresh.run("backup", str(fresh.home.path / "all.zip"))
