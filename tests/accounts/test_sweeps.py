import pytest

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
