import os

SETTINGS_MODULE = "engram_site.settings"


def set_up_django() -> None:
    import django

    # Assigned, not defaulted: the user's shell may name the settings of a Django project of their own.
    os.environ["DJANGO_SETTINGS_MODULE"] = SETTINGS_MODULE
    django.setup()
    from django.db import connection

    import engram_site.celery  # noqa: F401 (shared tasks are sent through this app)
    from engram_site.core.pools import recover_quickly

    recover_quickly(connection.pool)  # type: ignore[attr-defined]
