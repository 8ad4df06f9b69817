from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0002_services_and_connections"),
        ("memories", "0008_page_indexes"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.RemoveIndex(
            model_name="memory",
            name="memory_instructions",
        ),
        migrations.AddIndex(
            model_name="memory",
            index=models.Index(
                condition=models.Q(("instructs", True), ("status", "active")),
                fields=["owner", "type", "-importance", "-serial"],
                include=("organization", "project", "context", "exposure", "tier", "commitment", "created_at"),
                name="memory_instructions",
            ),
        ),
    ]
