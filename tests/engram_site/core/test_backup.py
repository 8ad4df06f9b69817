"""Backup, restore and upgrade. Starting a core is slow, so one restored installation serves most of these."""

import io
import json
import os
import stat
import zipfile

import httpx
import psycopg
import pytest
from click.testing import CliRunner

from engram_site.cli.main import main
from engram_site.core import backup, dump, remembered, versions
from engram_site.core.errors import CoreError
from engram_site.core.home import Home
from tests.engram_site.core.installation import Installation, eventually
from tests.postgres import temporary_postgres
from tests.team import core  # noqa: F401 (a fixture)

DOCUMENT = b"# Runbook\n\nThe failover switch is in rack nine.\n"
GRAPH = "memories_entry USING hnsw ((embedding::halfvec(384)) halfvec_ip_ops) WHERE folded AND version = 1"


def answers(installation, team):
    """What Ana and Bo get: recalls in order, grants, a history and a file's bytes."""

    def recalled(token, query):
        results = installation.call("POST", "recall", token=token, query=query)["results"]
        return [(memory["id"], memory["text"], memory["borrowed"]) for memory in results]

    history = installation.call("GET", f"memories/{team['corrected']}/history", token=team["ana"])
    url = f"{installation.home.launch().local_url}/api/v1/artifacts/{team['artifact']}/content"
    return {
        "recalls": [recalled(team[name], query) for name in ("ana", "bo") for query in ("staging port", "failover")],
        "grants": installation.call("GET", "grants", token=team["ana"]),
        "history": json.loads(json.dumps(history), object_hook=lambda fields: fields | {"activation": None}),
        "file": httpx.get(url, headers={"Authorization": f"Bearer {team['ana']}"}, trust_env=False).content,
    }


@pytest.fixture(scope="module")
def people(core):  # noqa: F811
    core.operator.stdin.write(b"\n")
    core.operator.stdin.flush()
    team = json.loads(core.operator.stdout.readline())

    def ana(path, **body):
        return core.call("POST", path, token=team["ana"], **body)

    ana("projects", name="shop")
    team["corrected"] = ana("remember", note="The staging port is 5432.", project="shop")["memories"][0]["id"]
    ana(f"memories/{team['corrected']}/correct", note="The staging port is 6543.")
    ana("grants", to="bo", project="shop")
    team["artifact"] = ana("articles", title="Runbook", text=DOCUMENT.decode())["id"]
    eventually(lambda: core.call("GET", f"sources/{team['artifact']}", token=team["ana"])["status"] == "ready")
    return team


@pytest.fixture(scope="module")
def saved(core, people, tmp_path_factory):  # noqa: F811
    file = tmp_path_factory.mktemp("backup") / "all.zip"
    with as_superuser(core.home) as database:
        database.execute(f"CREATE INDEX like_a_graph ON {GRAPH}")
        core.run("backup", str(file))
        database.execute("DROP INDEX like_a_graph")
    return file


@pytest.fixture(scope="module")
def restored(saved, tmp_path_factory, model):
    installation = Installation(tmp_path_factory.mktemp("restored"), ENGRAM_EMBEDDING_MODEL=model)
    assert "before" not in installation.run("restore", str(saved))
    installation.run("serve", "--port", "0", ENGRAM_BRIEF_TOKENS="1234")
    yield installation
    installation.attempt("stop")


def as_superuser(home):
    return psycopg.connect(home.embedded_url("postgres"), autocommit=True)


def altered(saved, target, without=None, **fields):
    with zipfile.ZipFile(saved) as old, zipfile.ZipFile(target, "w") as new:
        for name in set(old.namelist()) - {without, backup.MANIFEST}:
            new.writestr(name, old.read(name))
        new.writestr(backup.MANIFEST, json.dumps(json.loads(old.read(backup.MANIFEST)) | fields))
    return str(target)


def refusal(home, *arguments):
    """In this process, for what is refused before a database is touched."""
    # The runner puts these back afterwards.
    environment = {"ENGRAM_HOME": str(home.path), "DATABASE_URL": "", "DJANGO_SETTINGS_MODULE": ""}
    done = CliRunner().invoke(main, arguments, env=environment)
    assert done.exit_code == 1, done.output
    assert isinstance(done.exception, SystemExit), done.exception
    return done.stderr


def test_a_restored_backup_gives_the_same_recalls_grants_and_history(core, people, saved, restored):  # noqa: F811
    before = answers(core, people)
    assert [text for _, text, borrowed in before["recalls"][2] if borrowed] == ["The staging port is 6543."]
    assert before["file"] == DOCUMENT
    assert answers(restored, people) == before
    assert restored.home.secret_key() == core.home.secret_key()
    assert stat.S_IMODE(saved.stat().st_mode) == 0o600
    assert restored.call("POST", "remember", token=people["bo"], note="Serials go on from where they were.")


def test_a_restored_database_has_its_policies_and_its_vector_graph(restored):
    with psycopg.connect(restored.home.embedded_url()) as plain:
        assert plain.execute("SELECT count(*) FROM memories_memory").fetchone() == (0,)
        assert plain.execute("SELECT FROM pg_indexes WHERE indexname = 'like_a_graph'").rowcount == 1


def test_all_that_a_home_holds_is_saved_or_can_be_made_again(core):  # noqa: F811
    dispensable = {"postgres", "run", "logs", "models", "uploads", "sessions", "backups", remembered.FILE}
    assert {path.name for path in core.home.path.iterdir()} - dispensable <= set(backup.SAVED)


def test_restore_leaves_present_data_alone_unless_told_and_until_the_backup_is_checked(restored, saved, tmp_path):
    home, whole = restored.home, saved.read_bytes()
    assert "--replace" in refusal(home, "restore", str(saved))

    with zipfile.ZipFile(saved) as members:
        at = members.getinfo(backup.rows_member("memories_memory")).header_offset + 120
    (tmp_path / "flipped").write_bytes(whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :])
    (tmp_path / "cut").write_bytes(whole[: len(whole) // 2])
    for file, cause in {
        tmp_path / "flipped": "is damaged",
        tmp_path / "cut": "cut short",
        altered(saved, tmp_path / "keyless", without="home/secret-key"): "is damaged",
        altered(saved, tmp_path / "newer", version="99.0"): "Install Engram 99.0",
        altered(saved, tmp_path / "migrated", migrations=[["memories", "9999_later"]]): "memories.9999_later",
        altered(saved, tmp_path / "older-postgres", postgres=17): "--upgrade-postgres",
        altered(saved, tmp_path / "newer-postgres", postgres=19): "on PostgreSQL 19",
    }.items():
        assert cause in refusal(home, "restore", str(file), "--replace")
    assert restored.call("GET", "whoami")


def test_serve_refuses_a_newer_core_and_another_postgres(restored, tmp_path):
    build = restored.home.run / "build"
    running = build.read_text()
    build.write_text("99.0 0")
    try:
        assert "Install Engram 99.0" in refusal(restored.home, "serve")
    finally:
        build.write_text(running)

    other = Home(tmp_path)
    other.cluster.mkdir(parents=True)
    (other.cluster / "PG_VERSION").write_text("17\n")
    message = refusal(other, "serve", "--port", "0")
    assert "made by PostgreSQL 17" in message
    assert "engram backup" in message


@pytest.fixture(scope="module")
def upgrade(restored, people):
    """The core passes for an older version that lacked a migration, and `serve` runs. Returns how things were."""
    home, before, pids = restored.home, answers(restored, people), restored.pids()
    (home.run / "build").write_text("0.0.1 0")
    with as_superuser(home) as database:
        database.execute("COMMENT ON TABLE django_migrations IS 'Engram 99.0'")
        assert "Install Engram 99.0" in restored.refusal("serve")
        database.execute("COMMENT ON TABLE django_migrations IS 'Engram 0.0.1'")
        database.execute("DROP TABLE django_session; DELETE FROM django_migrations WHERE app = 'sessions'")
    url = home.url
    restored.run("serve")
    return before, pids, url


def test_serve_backs_up_migrates_and_restarts_an_older_core(restored, people, upgrade):
    home, (before, pids, url) = restored.home, upgrade
    assert not set(restored.pids().values()) & set(pids.values())
    assert (home.url, home.launch().environment["ENGRAM_BRIEF_TOKENS"]) == (url, "1234")
    assert answers(restored, people)["recalls"] == before["recalls"]
    [file] = (home.path / "backups").iterdir()
    manifest = json.loads(zipfile.ZipFile(file).read(backup.MANIFEST))
    assert (manifest["version"], "django_session" in manifest["rows"]) == ("0.0.1", False)
    with as_superuser(home) as database:
        assert versions.of_database(database).version == versions.installed()
        database.execute("SELECT FROM django_session")


def rows_of(database, table):
    out = io.BytesIO()
    dump.save(database, table, out)
    return sorted(out.getvalue().splitlines())


def test_an_external_database_takes_an_older_backup_and_its_plain_role_saves_it_whole(
    restored, upgrade, tmp_path, monkeypatch
):
    [saved] = (restored.home.path / "backups").iterdir()
    with temporary_postgres() as url:
        with psycopg.connect(url) as database:
            database.execute("CREATE TABLE django_migrations AS SELECT 'earlier' AS app")
        installation = Installation(tmp_path / "home", DATABASE_URL=url)
        schema = installation.run("restore", str(saved), "--replace").partition("in the schema ")[2].split(".")[0]

        monkeypatch.setattr(os, "environ", {})
        remembered.apply(installation.home)
        assert os.environ == {"DATABASE_URL": url}

        with dump.snapshot(url) as database, zipfile.ZipFile(saved) as members:
            assert database.execute(f"SELECT app FROM {schema}.django_migrations").fetchall() == [("earlier",)]
            tables = {table.name: table for table in dump.tables(database)}
            assert tables.pop("django_session") and tables.pop("django_migrations")
            for name, table in tables.items():
                assert rows_of(database, table) == sorted(members.read(backup.rows_member(name)).splitlines()), name

        with psycopg.connect(url) as database:
            database.execute("CREATE POLICY hiding ON memories_memory AS RESTRICTIVE USING (status = 'active')")
            with pytest.raises(CoreError, match="could be partial"):
                rows_of(database, tables["memories_memory"])


def test_a_file_that_is_deleted_during_a_backup_is_still_saved(restored, people, tmp_path, monkeypatch):
    [file] = [file for file in (restored.home.path / "files").glob("*/*") if file.read_bytes() == DOCUMENT]
    monkeypatch.delenv("DATABASE_URL", raising=False)
    sequences = dump.sequences

    def delete_meanwhile(database):
        file.unlink()
        return sequences(database)

    monkeypatch.setattr(dump, "sequences", delete_meanwhile)
    backup.write(restored.home, tmp_path / "later.zip")
    file.write_bytes(zipfile.ZipFile(tmp_path / "later.zip").read(f"home/{file.relative_to(restored.home.path)}"))
    assert file.read_bytes() == DOCUMENT
