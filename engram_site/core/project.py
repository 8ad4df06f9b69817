import os

SETTINGS_MODULE = "engram_site.settings"


def set_up_django() -> None:
    import django

    # Assigned, not defaulted: the user's shell may name the settings of a Django project of their own.
    os.environ["DJANGO_SETTINGS_MODULE"] = SETTINGS_MODULE
    django.setup()
    import engram_site.celery  # noqa: F401 (shared tasks are sent through this app)
