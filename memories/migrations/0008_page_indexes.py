import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0002_services_and_connections"),
        ("memories", "0007_checkups"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.RemoveIndex(
            model_name="memory",
            name="memory_by_owner",
        ),
        migrations.AlterField(
            model_name="message",
            name="source",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="messages",
                to="memories.source",
            ),
        ),
        migrations.AddIndex(
            model_name="memory",
            index=models.Index(
                fields=["owner", "serial"],
                include=(
                    "organization",
                    "project",
                    "context",
                    "exposure",
                    "tier",
                    "status",
                    "id",
                    "type",
                    "occurred_at",
                ),
                name="memory_by_owner",
            ),
        ),
        migrations.AddIndex(
            model_name="memory",
            index=models.Index(fields=["owner", "id"], name="memory_newest"),
        ),
        migrations.AddIndex(
            model_name="message",
            index=models.Index(fields=["source", "position"], name="message_in_source"),
        ),
        migrations.AddIndex(
            model_name="source",
            index=models.Index(
                condition=models.Q(("status__in", ["pending", "failed"])),
                fields=["owner", "id"],
                name="source_unfinished",
            ),
        ),
        migrations.AddIndex(
            model_name="transition",
            index=models.Index(
                condition=models.Q(("event__in", ["retired", "superseded", "restored"])),
                fields=["organization", "id"],
                name="transition_revisions",
            ),
        ),
    ]
