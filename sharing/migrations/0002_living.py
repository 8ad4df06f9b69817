from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("sharing", "0001_initial"),
    ]

    operations = [
        migrations.RemoveField(
            model_name="task",
            name="suggestions",
        ),
        migrations.AddField(
            model_name="task",
            name="recap_id",
            field=models.UUIDField(null=True),
        ),
    ]
