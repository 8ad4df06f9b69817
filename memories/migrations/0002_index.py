import django.db.models.deletion
import pgvector.django.halfvec
from django.db import migrations, models

import accounts.tenancy


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0001_initial"),
        ("memories", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="IndexVersion",
            fields=[
                ("id", models.AutoField(primary_key=True, serialize=False)),
                ("model", models.TextField()),
                (
                    "state",
                    models.CharField(
                        choices=[("active", "Active"), ("building", "Building"), ("discarded", "Discarded")],
                        max_length=9,
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        condition=models.Q(("state", "discarded"), _negated=True),
                        fields=("state",),
                        name="one_version_a_state",
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Posting",
            fields=[
                (
                    "pk",
                    models.CompositePrimaryKey(
                        "key",
                        "lot",
                        "serial",
                        "organization",
                        blank=True,
                        editable=False,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("key", models.BigIntegerField()),
                ("serial", models.BigIntegerField()),
                ("lot", models.IntegerField()),
                (
                    "organization",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        default=accounts.tenancy.current_organization_id,
                        editable=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="accounts.organization",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Entry",
            fields=[
                (
                    "pk",
                    models.CompositePrimaryKey(
                        "memory", "version", blank=True, editable=False, primary_key=True, serialize=False
                    ),
                ),
                ("version", models.IntegerField()),
                ("owner", models.UUIDField()),
                ("folded", models.BooleanField()),
                ("head", models.BinaryField()),
                ("terms", models.BinaryField()),
                ("embedding", pgvector.django.halfvec.HalfVectorField()),
                ("word_bits", models.BinaryField()),
                (
                    "memory",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="memories.memory",
                    ),
                ),
                (
                    "organization",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        default=accounts.tenancy.current_organization_id,
                        editable=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="accounts.organization",
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(
                        condition=models.Q(("folded", False)),
                        fields=["organization", "version", "owner"],
                        name="entry_unfolded",
                    )
                ],
            },
        ),
        # A search reads every column of many entries, so they stay in the row and uncompressed where they fit.
        migrations.RunSQL(
            """ALTER TABLE memories_entry SET (toast_tuple_target = 8160, autovacuum_vacuum_scale_factor = 0.05),
                   ALTER embedding SET STORAGE MAIN, ALTER terms SET STORAGE EXTERNAL,
                   ALTER word_bits SET STORAGE EXTERNAL""",
            migrations.RunSQL.noop,
        ),
    ]
