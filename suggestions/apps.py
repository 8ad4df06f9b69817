from django.apps import AppConfig


class SuggestionsConfig(AppConfig):
    name = "suggestions"

    def ready(self) -> None:
        from memories import signals
        from suggestions import conflicts, erasure

        signals.derived.connect(conflicts.notice)
        signals.repeated.connect(conflicts.turn_around)
        signals.erasing.connect(erasure.erase_mentions)
        signals.passing.connect(erasure.drop_passing)
        signals.retired.connect(erasure.drop_moot)
        signals.restored.connect(erasure.ask_again)
