from django.apps import AppConfig


class PortingConfig(AppConfig):
    name = "porting"

    def ready(self) -> None:
        from memories import signals
        from porting import tombstones, undoing

        signals.erasing.connect(tombstones.mark_deleted)
        signals.erasing_sources.connect(undoing.erase_stragglers)
