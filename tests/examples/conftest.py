from tests.team import *  # noqa: F403
