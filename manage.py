#!/usr/bin/env python
"""Django's management commands, on the database of the running core or the one that DATABASE_URL names."""

from django.core.management import execute_from_command_line

from engram_site.core.project import set_up_django

if __name__ == "__main__":
    set_up_django()
    execute_from_command_line()
