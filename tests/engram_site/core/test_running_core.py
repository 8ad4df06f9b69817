"""One real core, shared by these tests. Each leaves it running."""

import os
import re
import signal
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

import httpx
import psutil
import psycopg
import pytest
from django.contrib.staticfiles import finders

from accounts.secrets import organization_of
from engram_site.core import postgres
from tests.engram_site.core.installation import Installation, eventually, survivors

HOLD_UP = """
    CREATE FUNCTION hold_up() RETURNS trigger LANGUAGE plpgsql
        AS 'BEGIN PERFORM pg_advisory_xact_lock_shared(1); RETURN NEW; END';
    CREATE TRIGGER hold_up BEFORE INSERT ON memories_memory FOR EACH ROW
        WHEN (NEW.organization_id = {organization}) EXECUTE FUNCTION hold_up()
"""


@pytest.fixture(scope="module")
def awkward(tmp_path_factory, model):
    """A home with spaces, too long for a socket, used from a folder whose packages have our names."""
    folder = tmp_path_factory.mktemp("core")
    for package in ("accounts", "actions", "engram_site", "memories", "celery"):
        (folder / package).mkdir()
        (folder / package / "__init__.py").write_text("raise SystemExit('imported from the working directory')")
    (folder / "model").symlink_to(model)
    installation = Installation(
        folder / ("my memories " * 9) / "home",
        cwd=folder,
        ENGRAM_EMBEDDING_MODEL="model",
        DJANGO_SETTINGS_MODULE="another_project.settings",
        PGPORT=1,
    )
    yield installation
    installation.run("stop")


@pytest.fixture(scope="module")
def first_outputs(awkward):
    starters = [awkward.begin("serve", "--port", "0") for _ in range(10)]
    # Reading to the end also shows that the core keeps none of the caller's pipes open.
    outputs = [starter.communicate(timeout=240) for starter in starters]
    assert [starter.returncode for starter in starters] == [0] * 10, outputs
    return [output for output, _ in outputs]


@pytest.fixture
def core(awkward, first_outputs):
    return awkward


def converse(core, text):
    source = core.call("POST", "conversations", context="chat", messages=[{"speaker": "Ana", "text": text}])
    eventually(lambda: core.call("GET", f"sources/{source['id']}")["status"] == "ready")


def link_in(output):
    return re.findall(r"http://\S+", output)[-1]


def test_ten_serves_at_once_make_one_core(core, first_outputs):
    status = core.ask("status")
    assert status["running"]
    assert [process["role"] for process in status["processes"]] == ["supervisor", "postgres", "web", "worker", "beat"]
    assert all(f"running at {status['url']}\n" in output for output in first_outputs)
    assert len({link_in(output) for output in first_outputs}) == 10


def test_the_printed_link_signs_in(core, first_outputs):
    with httpx.Client(follow_redirects=True, trust_env=False) as browser:
        page = browser.get(link_in(first_outputs[0])).raise_for_status()
    assert not page.url.path.startswith("/sign-in")


def test_the_only_open_port_is_the_web_servers_on_loopback(core):
    ours = [process for process in core.family() if process.uids().real == os.getuid()]
    ports = {tuple(c.laddr) for process in ours for c in process.net_connections() if c.status == "LISTEN"}
    assert ports == {("127.0.0.1", core.home.launch().port)}
    with psycopg.connect(core.home.embedded_url()) as database:
        assert database.execute("SHOW listen_addresses").fetchone() == ("",)


def test_secrets_and_the_database_are_for_their_owner_alone(core):
    home = core.home
    for path in (home.path / "secret-key", home.owner_token_file, home.cluster.parent, home.run, home.logs):
        assert path.stat().st_mode & 0o077 == 0, path


def test_mcp_is_served_beside_django(core):
    assert httpx.post(f"{core.home.launch().local_url}/mcp", json={}, trust_env=False).status_code == 401


def test_a_chunked_body_is_read_and_an_endless_one_is_refused(core):
    url = f"{core.home.launch().local_url}/api/v1/recall"
    headers = {"Authorization": f"Bearer {core.home.owner_token_file.read_text()}", "Content-Type": "application/json"}
    with httpx.Client(headers=headers, trust_env=False) as client:
        assert client.post(url, content=iter([b'{"query": ', b'"kiln"}'])).status_code == 200
        assert client.post(url, content=iter([b" " * 2**20] * 11)).json()["code"] == "too_large"
        assert client.post(url, content=b" " * 11 * 2**20).json()["code"] == "too_large"


def test_senders_that_stall_do_not_hold_up_others(core):
    token = core.home.owner_token_file.read_text()
    head = f"POST /api/v1/recall HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {token}\r\nContent-Length: 9"
    with ExitStack() as stack:
        for _ in range(40):
            sender = stack.enter_context(socket.create_connection(("127.0.0.1", core.home.launch().port)))
            sender.sendall(f"{head}\r\n\r\n{{".encode())
        assert core.recalled("zeppelin") == []


def test_static_files_arrive_whole(core):
    name = "drf_spectacular_sidecar/swagger-ui-dist/swagger-ui-bundle.js"
    reply = httpx.get(f"{core.home.launch().local_url}/static/{name}", trust_env=False)
    assert reply.content == Path(finders.find(name)).read_bytes()


def test_serve_says_when_the_running_core_differs_from_what_was_asked(core):
    before = core.pids()
    done = core.attempt("serve", "--port", "1", DATABASE_URL="postgresql:///other?host=/nonexistent")
    assert done.returncode == 0
    assert "another DATABASE_URL, --port" in done.stderr
    assert "already running" in core.refusal("serve", "--foreground")
    assert core.pids() == before


def test_the_operator_adds_people_and_tokens(core):
    ana = core.ask("user", "add", "ana", "--org", "acme")
    assert set(ana) == {"id", "name", "token"}
    core.call("POST", "remember", token=ana["token"], note="The kiln is fired on Tuesdays.")
    second = core.ask("token", "add", "ana", "--org", "acme")["token"]
    assert core.recalled("kiln", token=second) == ["The kiln is fired on Tuesdays."]
    assert core.recalled("kiln") == []
    assert "ana" in core.refusal("user", "add", "ana", "--org", "acme")


def test_manage_py_reaches_the_cores_database_and_sees_a_password_set_through_a_pipe(core):
    core.run("user", "password", core.ask("user", "add", "bo")["name"], typed="\ufeffplum orchard lantern\r\n")
    code = """if True:
        from accounts.models import User
        from accounts.tenancy import tenant
        from accounts.users import organization_ids
        with tenant(min(organization_ids())):
            print(User.objects.get(name="bo").check_password("plum orchard lantern"))
    """
    command = [sys.executable, Path(__file__).parents[3] / "manage.py", "shell", "-v0", "-c", code]
    assert subprocess.check_output(command, env=core.environment, text=True) == "True\n"


def test_doctor_passes_and_leaves_no_memory(core):
    before = core.call("GET", "memories")
    report = core.ask("doctor")
    assert {"write", "queue", "recall", "clean-up", "trail", "vault"} <= {check["check"] for check in report["checks"]}
    assert core.call("GET", "memories") == before


def test_doctor_fails_when_the_worker_hangs_and_beat_is_dead(core):
    before, pids = core.call("GET", "memories"), core.pids()
    try:
        os.kill(pids["supervisor"], signal.SIGSTOP)  # Or it would restart beat at once.
        os.kill(pids["worker"], signal.SIGSTOP)
        os.kill(pids["beat"], signal.SIGKILL)
        report = core.refusal("doctor", "--timeout", "2")
    finally:
        os.kill(pids["worker"], signal.SIGCONT)
        os.kill(pids["supervisor"], signal.SIGCONT)
    assert "The worker did not derive a conversation" in report
    assert "The beat process is not running" in report
    assert core.call("GET", "memories") == before
    eventually(lambda: "beat" in core.pids())


def test_a_killed_web_server_comes_back_without_refusing_a_request(core):
    pids = core.pids()
    web = psutil.Process(pids["web"])
    web.kill()
    eventually(lambda: not survivors([web]))
    converse(core, "The ferry leaves at noon.")
    assert core.pids()["supervisor"] == pids["supervisor"]


def test_work_that_a_killed_worker_held_is_done_once(core):
    worker = psutil.Process(core.pids()["worker"])
    messages = [{"speaker": "Bo", "text": f"Crate {number} left the depot."} for number in range(20)]
    with psycopg.connect(core.home.embedded_url()) as database:
        database.execute("LOCK memories_memory IN SHARE MODE")  # Stops the task at its first memory.
        source = core.call("POST", "conversations", context="depot", messages=messages)
        eventually(lambda: database.execute("SELECT FROM pg_locks WHERE NOT granted").rowcount)
        worker.kill()
    eventually(lambda: core.call("GET", f"sources/{source['id']}")["status"] == "ready")
    texts = [memory["text"] for memory in core.call("GET", "memories?limit=200")["results"]]
    assert sum("Crate" in text for text in texts) == 20


def test_a_recap_does_not_wait_for_long_work_in_the_other_queues(core):
    long = [{"speaker": "Bo", "id": str(number), "text": "Wrapped." if number == 0 else ""} for number in range(129)]
    core.call("POST", "observe", context="plans", messages=[{"role": "user", "text": "We decided to ship on Fridays."}])
    converse(core, "The observation before this one has been derived.")
    token = core.ask("user", "add", "busy", "--org", "elsewhere")["token"]
    with psycopg.connect(core.home.embedded_url()) as database:
        # Stops any task that keeps a memory of the other organization, and no other.
        database.execute(HOLD_UP.format(organization=organization_of(token)))
        database.commit()
        database.execute("SELECT pg_advisory_xact_lock(1)")
        for name in "abc":
            core.call("POST", "conversations", token=token, context=name, messages=long)
        eventually(lambda: database.execute("SELECT FROM pg_locks WHERE NOT granted").rowcount)

        converse(core, "A short conversation goes ahead too.")
        core.call("POST", "contexts/plans/close")
        eventually(lambda: "We decided to ship on Fridays." in core.recalled("When do we ship?"))
        assert len(core.call("GET", "sources?status=pending", token=token)["results"]) == 3
    eventually(lambda: not core.call("GET", "sources?status=pending", token=token)["results"])


def test_the_others_reconnect_to_a_killed_postgres(core):
    converse(core, "The lighthouse is painted red.")
    # Fill the web server's pool: it must not try each dead connection in turn.
    with ThreadPoolExecutor(12) as callers, psycopg.connect(core.home.embedded_url()) as database:
        database.execute("LOCK accounts_token")
        callers.map(core.recalled, ["lighthouse"] * 12)
        eventually(lambda: database.execute("SELECT FROM pg_locks WHERE NOT granted").rowcount >= 12)
    pids = core.pids()
    os.kill(pids["postgres"], signal.SIGKILL)
    eventually(lambda: core.pids().get("postgres") not in (None, pids["postgres"]))
    eventually(lambda: postgres.accepts_connections(core.home))
    converse(core, "The harbour freezes in January.")
    assert "lighthouse" in core.recalled("What colour is the lighthouse?")[0]
    assert all(core.pids()[role] == pids[role] for role in ("web", "worker"))


def test_logs_hold_no_memory_query_or_link(core, first_outputs):
    link = link_in(first_outputs[1])
    httpx.get(link, trust_env=False)
    httpx.get(link, trust_env=False)  # Refused the second time.
    httpx.get(f"{core.home.launch().local_url}/missing?q=marzipan", trust_env=False)
    converse(core, "The safe is behind the marzipan.")
    with psycopg.connect(core.home.embedded_url()) as database, pytest.raises(psycopg.DataError):
        database.execute("SELECT 'marzipan'::integer")
    core.recalled("marzipan")
    logs = core.logs()
    assert "ready to accept connections" in logs
    assert "marzipan" not in logs
    assert link.rstrip("/")[-20:] not in logs


def test_serve_replaces_the_orphans_of_a_killed_supervisor(core):
    family = core.family()
    family[0].kill()
    eventually(lambda: not core.ask("status")["running"])
    core.run("serve")
    assert survivors(family) == []
    assert len(core.pids()) == 5


def test_stop_leaves_no_process_and_data_survives_it(core):
    core.call("POST", "remember", note="The spare key is under the blue flowerpot.")
    token, url, family = core.home.owner_token_file.read_text(), core.ask("status")["url"], core.family()
    core.run("stop")
    assert survivors(family) == []
    assert core.ask("status") == {"running": False, "url": None, "processes": []}
    assert "engram serve" in core.refusal("user", "add", "cy")

    # As after a power cut: the lock file names a pid that now belongs to another program.
    (core.home.cluster / "postmaster.pid").write_text(f"{os.getpid()}\n")
    assert url in core.run("serve")
    assert core.recalled("Where is the spare key?", token=token)[0] == "The spare key is under the blue flowerpot."
