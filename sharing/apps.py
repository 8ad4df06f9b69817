from django.apps import AppConfig


class SharingConfig(AppConfig):
    name = "sharing"

    def ready(self) -> None:
        from memories import signals
        from sharing import results

        signals.erasing.connect(results.erase_quotes)
