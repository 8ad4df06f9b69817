from django.apps import AppConfig


class NotesConfig(AppConfig):
    name = "notes"

    def ready(self) -> None:
        from memories import signals
        from notes import proposals

        signals.erasing.connect(proposals.erase_quotations)
