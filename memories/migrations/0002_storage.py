from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("memories", "0001_initial")]

    operations = [
        # A search reads every column of many entries, so they stay in the row and uncompressed where they fit.
        migrations.RunSQL(
            """ALTER TABLE memories_entry SET (toast_tuple_target = 8160, autovacuum_vacuum_scale_factor = 0.05),
                   ALTER embedding SET STORAGE MAIN, ALTER terms SET STORAGE EXTERNAL,
                   ALTER word_bits SET STORAGE EXTERNAL""",
            migrations.RunSQL.noop,
        ),
        migrations.RunSQL("ALTER TABLE memories_use SET UNLOGGED", "ALTER TABLE memories_use SET LOGGED"),
    ]
