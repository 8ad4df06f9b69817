"""Importing."""

from engram_site.defaults.environment import number

ENGRAM_IMPORT_MAX_MB = number("ENGRAM_IMPORT_MAX_MB", 2048)
ENGRAM_IMPORT_MAX_UNPACKED_MB = number("ENGRAM_IMPORT_MAX_UNPACKED_MB", 4096)
