import django.utils.timezone
from django.contrib.postgres.fields import ArrayField
from django.db import migrations, models
from django.db.models.functions import Upper

import accounts.ids
import accounts.tenancy


class Migration(migrations.Migration):
    dependencies = [("accounts", "0001_initial")]

    operations = [
        migrations.CreateModel(
            name="Service",
            fields=[
                (
                    "id",
                    models.UUIDField(default=accounts.ids.new_id, editable=False, primary_key=True, serialize=False),
                ),
                ("name", models.CharField(max_length=100)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "organization",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        default=accounts.tenancy.current_organization_id,
                        editable=False,
                        on_delete=models.PROTECT,
                        related_name="+",
                        to="accounts.organization",
                    ),
                ),
                ("owner", models.ForeignKey(on_delete=models.PROTECT, related_name="+", to="accounts.user")),
            ],
            options={"constraints": [models.UniqueConstraint(models.F("owner"), Upper("name"), name="service_name")]},
        ),
        migrations.RemoveConstraint(model_name="user", name="user_name"),
        migrations.AlterField(model_name="user", name="name", field=models.CharField(max_length=255)),
        migrations.AddField(
            model_name="user",
            name="service",
            field=models.ForeignKey(
                db_index=False,
                editable=False,
                null=True,
                on_delete=models.PROTECT,
                related_name="subjects",
                to="accounts.service",
            ),
        ),
        migrations.AddConstraint(
            model_name="user",
            constraint=models.UniqueConstraint(
                models.F("organization"),
                Upper("name"),
                condition=~models.Q(status="removed") & models.Q(service=None),
                name="user_name",
            ),
        ),
        migrations.AddConstraint(
            model_name="user", constraint=models.UniqueConstraint(fields=("service", "name"), name="subject_name")
        ),
        migrations.AddField(
            model_name="token",
            name="service",
            field=models.ForeignKey(null=True, on_delete=models.CASCADE, related_name="tokens", to="accounts.service"),
        ),
        migrations.AddField(
            model_name="token",
            name="audience",
            field=models.CharField(
                choices=[("any", "Any"), ("mcp", "Mcp")], db_default="any", default="any", max_length=3
            ),
        ),
        migrations.AddField(model_name="token", name="secret_expires_at", field=models.DateTimeField(null=True)),
        migrations.CreateModel(
            name="Connection",
            fields=[
                (
                    "id",
                    models.UUIDField(default=accounts.ids.new_id, editable=False, primary_key=True, serialize=False),
                ),
                ("client_id", models.TextField()),
                ("abilities", ArrayField(models.CharField(max_length=8), size=None)),
                ("code_digest", models.CharField(max_length=64, unique=True)),
                ("code_challenge", models.CharField(max_length=43)),
                ("redirect_uri", models.TextField()),
                ("names_redirect", models.BooleanField()),
                ("family_digest", models.CharField(max_length=64, null=True, unique=True)),
                ("refresh_digest", models.CharField(default="", max_length=64)),
                (
                    "organization",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        default=accounts.tenancy.current_organization_id,
                        editable=False,
                        on_delete=models.PROTECT,
                        related_name="+",
                        to="accounts.organization",
                    ),
                ),
                (
                    "token",
                    models.OneToOneField(on_delete=models.CASCADE, related_name="connection", to="accounts.token"),
                ),
            ],
            options={"abstract": False},
        ),
    ]
