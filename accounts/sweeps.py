from collections.abc import Callable

from accounts.tenancy import tenant
from accounts.users import organization_ids


def in_each_organization(step: Callable[[], bool | None]) -> None:
    """Run `step` in a transaction of each organization, and again while it says that there is more to do.

    A failure in one organization is raised only after the others have had their turn.
    """
    failures = []
    for organization_id in organization_ids():
        try:
            more: bool | None = True
            while more:
                with tenant(organization_id):
                    more = step()
        except Exception as failure:
            failures.append(failure)
    if failures:
        raise failures[0]
