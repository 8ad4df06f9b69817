from django.apps import AppConfig


class SuggestionsConfig(AppConfig):
    name = "suggestions"

    def ready(self) -> None:
        from memories import signals
        from suggestions import conflicts, erasure

        signals.derived.connect(conflicts.notice)
        signals.erasing.connect(erasure.erase_mentions)
        signals.retired.connect(erasure.drop_moot)
