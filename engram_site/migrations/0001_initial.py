from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Allowance",
            fields=[
                ("key", models.CharField(max_length=64, primary_key=True, serialize=False)),
                ("whole_at", models.FloatField()),
            ],
        ),
        migrations.CreateModel(
            name="Tally",
            fields=[
                ("series", models.TextField(primary_key=True, serialize=False)),
                ("value", models.FloatField()),
            ],
        ),
        migrations.RunSQL("ALTER TABLE engram_site_allowance SET UNLOGGED", migrations.RunSQL.noop),
        migrations.RunSQL("ALTER TABLE engram_site_tally SET UNLOGGED", migrations.RunSQL.noop),
    ]
