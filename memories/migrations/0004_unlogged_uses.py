from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("memories", "0003_living")]

    operations = [migrations.RunSQL("ALTER TABLE memories_use SET UNLOGGED", "ALTER TABLE memories_use SET LOGGED")]
