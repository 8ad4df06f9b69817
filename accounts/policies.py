"""Row-level security policies. They follow every migration, so a new model cannot forget its own."""

from typing import Any

from django.apps import apps
from django.db import connection, transaction

from accounts.tenancy import ORGANIZATION_SETTING, TenantModel

# Tables that libraries bring and Engram leaves empty. They have no organization column, so they admit no row at all.
SEALED_TABLES = {"guardian_userobjectpermission", "guardian_groupobjectpermission", "django_admin_log"}

# As a subquery, the setting is read once for a statement and not once for each row.
_SAME_ORGANIZATION = f"organization_id = (SELECT NULLIF(current_setting('{ORGANIZATION_SETTING}', true), '')::bigint)"


def install_policies(**signal: Any) -> None:
    models = {model._meta.db_table: model for model in apps.get_models() if issubclass(model, TenantModel)}
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.execute(
            "SELECT relname FROM pg_class WHERE relname = ANY(%s) AND pg_table_is_visible(oid)"
            " AND NOT relforcerowsecurity",
            [[*models, *SEALED_TABLES]],
        )
        for (table,) in cursor.fetchall():
            cursor.execute(f"ALTER TABLE {table} ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY")
            for name, policy in _policies(models.get(table)).items():
                cursor.execute(f"CREATE POLICY {name} ON {table} {policy}")


def _policies(model: type[TenantModel] | None) -> dict[str, str]:
    if model is None:
        return {}
    if getattr(model, "append_only", False):
        return {
            "tenant_reads": f"FOR SELECT USING ({_SAME_ORGANIZATION})",
            "tenant_appends": f"FOR INSERT WITH CHECK ({_SAME_ORGANIZATION})",
        }
    return {"tenant": f"USING ({_SAME_ORGANIZATION})"}
