"""What `engram doctor` says of the stores, and of sealing."""

import pytest
from django.utils import timezone

from engram_site.core.diagnosis import check_sealing, check_stores
from engram_site.core.errors import CoreError
from engram_site.core.home import Home
from tests.vault.driving import down, everything, later, store
from trail.tasks import seal


def test_a_store_that_cannot_be_written_is_named_and_no_file_is_left(folders):
    assert "each store" in check_stores()
    with down(folders[1]), pytest.raises(CoreError) as failure:
        check_stores()

    assert [str(folder) in str(failure.value) for folder in folders] == [False, True, False]
    assert everything(folders) == {}


def test_events_that_wait_long_in_a_running_core_mean_that_sealing_has_stopped(ana, tmp_path):
    home, started = Home(tmp_path), timezone.now()
    store(ana)
    assert "no event is overdue" in check_sealing(home, started.replace(year=2000))

    with later(hours=1):
        assert "no event is overdue" in check_sealing(home, timezone.now())
        with pytest.raises(CoreError, match="Sealing has stopped"):
            check_sealing(home, started)
        seal()
        assert "no event is overdue" in check_sealing(home, started)
