from django.apps import AppConfig


class RecallConfig(AppConfig):
    name = "recall"

    def ready(self) -> None:
        from memories import signals
        from recall import turns

        signals.erasing.connect(turns.erase_mentions)
