import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from engram_site.core.home import Home, Launch


@pytest.fixture
def home(tmp_path, monkeypatch):
    for name in ("DATABASE_URL", "ENGRAM_SECRET_KEY", "ENGRAM_PUBLIC_URL", "ENGRAM_URL", "ENGRAM_TOKEN"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("ENGRAM_HOME", str(tmp_path / "home"))
    return Home.current()


def test_each_installation_gets_one_key_of_its_own(home, tmp_path):
    def create_and_read(installation):
        installation.create()
        return installation.secret_key()

    with ThreadPoolExecutor(8) as pool:
        (key,) = set(pool.map(create_and_read, [home] * 8))
    assert len(key) >= 50
    assert create_and_read(Home(tmp_path / "other")) != key


def test_the_environment_overrides_what_the_core_was_started_with(home, monkeypatch):
    home.create()
    home.record(Launch("::", 9000, {"DATABASE_URL": "postgresql:///recorded"}))
    assert (home.url, home.database_url()) == ("http://[::1]:9000", "postgresql:///recorded")
    monkeypatch.setenv("DATABASE_URL", "postgresql:///given")
    monkeypatch.setenv("ENGRAM_PUBLIC_URL", "https://memory.example/")
    monkeypatch.setenv("ENGRAM_SECRET_KEY", "given")
    assert (home.url, home.database_url()) == ("https://memory.example", "postgresql:///given")
    assert home.secret_key() == "given"


def test_importing_the_settings_writes_nothing(home):
    subprocess.run([sys.executable, "-c", "import engram_site.settings"], check=True)
    assert not home.path.exists()


def test_listing_the_commands_imports_nothing_heavy(home):
    command = [sys.executable, "-X", "importtime", "-c", "from engram_site.cli.main import main; main(['--help'])"]
    done = subprocess.run(command, check=True, capture_output=True, text=True)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "click" in imported
    assert not imported & {"django", "celery", "psycopg", "numpy"}
