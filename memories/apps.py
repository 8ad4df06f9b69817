from django.apps import AppConfig


class MemoriesConfig(AppConfig):
    name = "memories"

    def ready(self) -> None:
        from memories.language_model import client, metering

        client.calling.connect(metering.guard)
        client.spent.connect(metering.charge)
