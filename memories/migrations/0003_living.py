import django.contrib.postgres.fields
import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import accounts.ids
import accounts.tenancy


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0001_initial"),
        ("memories", "0002_index"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Strength",
            fields=[
                (
                    "memory",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="strength",
                        serialize=False,
                        to="memories.memory",
                    ),
                ),
                (
                    "traces",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=django.contrib.postgres.fields.ArrayField(base_field=models.FloatField(), size=2),
                        size=None,
                    ),
                ),
                ("uses", models.PositiveIntegerField(default=0)),
                ("last_used_at", models.DateTimeField(null=True)),
                ("nudged_at", models.DateTimeField(null=True)),
                ("faulted_at", models.DateTimeField(null=True)),
                ("fades_at", models.DateTimeField()),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Transition",
            fields=[
                (
                    "id",
                    models.UUIDField(default=accounts.ids.new_id, editable=False, primary_key=True, serialize=False),
                ),
                (
                    "event",
                    models.CharField(
                        choices=[
                            ("reinforced", "Reinforced"),
                            ("positive", "Praised"),
                            ("negative", "Faulted"),
                            ("faded", "Faded"),
                            ("woken", "Woken"),
                            ("retired", "Retired"),
                            ("superseded", "Superseded"),
                            ("restored", "Restored"),
                        ],
                        max_length=10,
                    ),
                ),
                (
                    "status",
                    models.CharField(
                        choices=[("active", "Active"), ("dormant", "Dormant"), ("retired", "Retired")], max_length=7
                    ),
                ),
                ("importance", models.FloatField()),
                ("activation", models.FloatField()),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                ("effective_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Use",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("hits", django.contrib.postgres.fields.ArrayField(base_field=models.BigIntegerField(), size=None)),
                ("close", django.contrib.postgres.fields.ArrayField(base_field=models.BigIntegerField(), size=None)),
                (
                    "relied_on",
                    django.contrib.postgres.fields.ArrayField(base_field=models.BigIntegerField(), size=None),
                ),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.AddField(
            model_name="context",
            name="wrapped_up",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="memory",
            name="by_assistant",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="memory",
            name="disputed_by",
            field=django.contrib.postgres.fields.ArrayField(
                base_field=models.BigIntegerField(), default=list, size=None
            ),
        ),
        migrations.AddField(
            model_name="memory",
            name="instructs",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="memory",
            name="superseded_by",
            field=models.BigIntegerField(null=True),
        ),
        migrations.AddField(
            model_name="message",
            name="by_assistant",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="provenance",
            name="citation",
            field=models.JSONField(null=True),
        ),
        migrations.AddField(
            model_name="source",
            name="tier",
            field=models.CharField(
                choices=[("lasting", "Lasting"), ("working", "Working"), ("snapshot", "Snapshot")],
                default="lasting",
                max_length=8,
            ),
        ),
        migrations.AlterField(
            model_name="memory",
            name="channel",
            field=models.CharField(
                choices=[
                    ("remember", "Remember"),
                    ("conversation", "Conversation"),
                    ("observe", "Observe"),
                    ("reflect", "Reflect"),
                    ("suggest", "Suggest"),
                    ("artifact", "Artifact"),
                    ("import", "Import"),
                    ("handoff", "Handoff"),
                    ("transfer", "Transfer"),
                ],
                max_length=12,
            ),
        ),
        migrations.AlterField(
            model_name="memory",
            name="tier",
            field=models.CharField(
                choices=[("lasting", "Lasting"), ("working", "Working"), ("snapshot", "Snapshot")],
                default="lasting",
                max_length=8,
            ),
        ),
        migrations.AlterField(
            model_name="source",
            name="channel",
            field=models.CharField(
                choices=[
                    ("remember", "Remember"),
                    ("conversation", "Conversation"),
                    ("observe", "Observe"),
                    ("reflect", "Reflect"),
                    ("suggest", "Suggest"),
                    ("artifact", "Artifact"),
                    ("import", "Import"),
                    ("handoff", "Handoff"),
                    ("transfer", "Transfer"),
                ],
                max_length=12,
            ),
        ),
        migrations.AddIndex(
            model_name="context",
            index=models.Index(
                condition=models.Q(("closed_at__isnull", False), ("wrapped_up", False)),
                fields=["closed_at"],
                name="context_to_wrap_up",
            ),
        ),
        migrations.AddIndex(
            model_name="memory",
            index=models.Index(
                condition=models.Q(("superseded_by__isnull", False)), fields=["superseded_by"], name="memory_superseded"
            ),
        ),
        migrations.AddIndex(
            model_name="memory",
            index=models.Index(
                condition=models.Q(("position", None), ("tier", "lasting")),
                fields=["owner", "serial"],
                name="memory_notes",
            ),
        ),
        migrations.AddIndex(
            model_name="memory",
            index=models.Index(
                condition=models.Q(("instructs", True), ("status", "active")),
                fields=["owner", "type"],
                name="memory_instructions",
            ),
        ),
        migrations.AddIndex(
            model_name="memory",
            index=models.Index(condition=models.Q(("commitment", "locked")), fields=["owner"], name="memory_locked"),
        ),
        migrations.AddIndex(
            model_name="memory",
            index=models.Index(
                condition=models.Q(("tier", "working")), fields=["context", "owner"], name="memory_working"
            ),
        ),
        migrations.AddIndex(
            model_name="source",
            index=models.Index(condition=models.Q(("tier", "working")), fields=["created_at"], name="source_working"),
        ),
        migrations.AddField(
            model_name="strength",
            name="organization",
            field=models.ForeignKey(
                db_constraint=False,
                db_index=False,
                default=accounts.tenancy.current_organization_id,
                editable=False,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="accounts.organization",
            ),
        ),
        migrations.AddField(
            model_name="transition",
            name="memory",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="transitions", to="memories.memory"
            ),
        ),
        migrations.AddField(
            model_name="transition",
            name="organization",
            field=models.ForeignKey(
                db_constraint=False,
                db_index=False,
                default=accounts.tenancy.current_organization_id,
                editable=False,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="accounts.organization",
            ),
        ),
        migrations.AddField(
            model_name="use",
            name="organization",
            field=models.ForeignKey(
                db_constraint=False,
                db_index=False,
                default=accounts.tenancy.current_organization_id,
                editable=False,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="accounts.organization",
            ),
        ),
    ]
