from contextlib import suppress
from types import SimpleNamespace

from engram_site.models import Allowance
from engram_site.operations import throttling
from engram_site.operations.throttling import Limits, TooFast


def admitted(limits, tries):
    count = 0
    for _ in range(tries):
        with suppress(TooFast):
            limits.admit("token", "address")
            count += 1
    return count


def test_two_processes_share_one_allowance_and_no_request_asks_the_database(db, django_assert_num_queries):
    one, other = Limits(10, 0), Limits(10, 0)
    with django_assert_num_queries(0):
        assert (admitted(one, 6), admitted(other, 1)) == (6, 1)

    one.allowances.settle()
    other.allowances.settle()

    assert admitted(other, 10) == 3
    assert "token" not in Allowance.objects.get().key


def test_an_allowance_comes_back_at_the_stated_rate_and_never_past_a_minutes_worth(monkeypatch):
    clock = SimpleNamespace(now=1000.0)
    monkeypatch.setattr(throttling, "time", SimpleNamespace(monotonic=lambda: clock.now))
    limits, counts = Limits(30, 0), []

    for pause in (0, 10, 3600):
        clock.now += pause
        counts.append(admitted(limits, 100))

    assert counts == [30, 5, 30]
