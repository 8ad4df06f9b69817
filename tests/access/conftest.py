import pytest
from psycopg._preparing import PrepareManager


@pytest.fixture(autouse=True)
def statements_stay_prepared(monkeypatch):
    """psycopg forgets them at each rollback to a savepoint, in case it undid a table. These tests undo only rows."""
    discard = PrepareManager._should_discard

    def unless_rolled_back(manager, prepare, results):
        return all(result.command_status != b"ROLLBACK" for result in results) and discard(manager, prepare, results)

    monkeypatch.setattr(PrepareManager, "_should_discard", unless_rolled_back)
