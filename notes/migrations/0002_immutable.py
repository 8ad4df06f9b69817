from django.db import migrations

_TABLES = ("notes_revision", "notes_packversion", "notes_factoryversion")


class Migration(migrations.Migration):
    dependencies = [("notes", "0001_initial")]

    operations = [
        migrations.RunSQL(
            [
                """CREATE FUNCTION notes_refuse_update() RETURNS trigger LANGUAGE plpgsql AS $$
                   BEGIN RAISE integrity_constraint_violation USING MESSAGE = TG_TABLE_NAME || ' is immutable'; END $$""",
                *(
                    f"CREATE TRIGGER immutable BEFORE UPDATE ON {table} FOR EACH ROW EXECUTE FUNCTION notes_refuse_update()"
                    for table in _TABLES
                ),
            ],
            "DROP FUNCTION notes_refuse_update CASCADE",
        )
    ]
