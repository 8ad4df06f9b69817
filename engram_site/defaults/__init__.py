"""Engram's own settings, one file to a topic. An environment variable of the same name overrides each."""

from engram_site.defaults.imports import *  # noqa: F403
from engram_site.defaults.rules import *  # noqa: F403
from engram_site.defaults.server import *  # noqa: F403
from engram_site.defaults.trail import *  # noqa: F403
from engram_site.defaults.vault import *  # noqa: F403
from engram_site.defaults.wallets import *  # noqa: F403
