from django.apps import AppConfig
from django.db.backends.signals import connection_created

from engram_site.core.database_role import refuse_privileged_role


class SiteConfig(AppConfig):
    name = "engram_site"

    def ready(self) -> None:
        connection_created.connect(refuse_privileged_role)
