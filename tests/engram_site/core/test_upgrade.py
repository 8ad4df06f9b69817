import pytest
from django.db import connection

from engram_site.core import upgrade
from engram_site.core.errors import CoreError
from engram_site.core.home import Home


def test_a_failed_upgrade_changes_nothing_and_its_backups_do_not_pile_up(db, tmp_path, monkeypatch):
    folder = tmp_path / upgrade.FOLDER
    folder.mkdir()
    for year in (2001, 2002):
        (folder / f"before-upgrade-{year}0101-000000.zip").touch()
    monkeypatch.setattr(upgrade, "_is_behind", lambda home, database: True)
    monkeypatch.setattr(upgrade.backup, "write", lambda home, target: target.touch())

    with connection.cursor() as cursor:
        with pytest.raises(CoreError, match="as it was"), upgrade.safeguarded(Home(tmp_path)):
            cursor.execute("CREATE TABLE half_done ()")
            raise ValueError("The next migration fails.")
        assert cursor.execute("SELECT to_regclass('half_done')").fetchone() == (None,)
    older, _ = sorted(file.name for file in folder.iterdir())
    assert older == "before-upgrade-20020101-000000.zip"
