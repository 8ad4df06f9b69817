import time

import pytest
import time_machine
from celery import Celery
from django.utils import timezone

from accounts import activity, sweeps
from accounts.models import Organization
from accounts.secrets import organization_of
from accounts.sweeps import in_each_organization
from accounts.tenancy import current_organization_id


def test_a_failure_in_one_organization_is_raised_after_the_others_were_swept(ana, stranger):
    swept = []

    def step():
        swept.append(current_organization_id())
        return 1 / (len(swept) - 1) == 1

    with pytest.raises(ZeroDivisionError):
        in_each_organization(step)

    assert set(swept) == {organization_of(ana.token), organization_of(stranger.token)}
    assert len(swept) == 3


@pytest.fixture
def idle(db):
    long_ago = timezone.now().replace(year=2000)
    made = Organization.objects.bulk_create([Organization(name=f"idle-{n}", active_at=long_ago) for n in range(50)])
    return {organization.id for organization in made}


@pytest.fixture
def sweep(monkeypatch):
    """Runs a sweep as a worker does, four seconds after the last, and returns the organizations that it was owed."""
    monkeypatch.setattr(sweeps, "_last_run", {})

    @Celery(set_as_current=False, fixups=[]).task(shared=False)
    def owed():
        assert sweeps.organizations_to_sweep() == sweeps.organizations_to_sweep()
        return set(sweeps.organizations_to_sweep())

    with time_machine.travel(time.time(), tick=False) as clock:
        yield lambda: clock.shift(sweeps.SECONDS_PER_IDLE_VISIT) or owed.apply(throw=True).result


def test_a_worker_sweeps_all_at_first_and_then_takes_the_idle_ones_in_turn(ana, idle, sweep):
    busy = organization_of(ana.token)
    assert sweep() == idle | {busy}

    runs = [sweep() for _ in range(len(idle) + 1)]

    assert all(busy in visited and len(visited) <= 2 for visited in runs)
    assert set().union(*runs) >= idle


def test_an_organization_is_swept_each_time_once_it_is_used_again(idle, sweep):
    sweep()

    activity.mark_active(min(idle))
    activity.record_activity()

    assert all(min(idle) in sweep() for _ in range(3))
