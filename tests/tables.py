from django.db import connection


def tables_holding(caller, marker):
    """The tables in which the caller's organization has `marker`, as text or as bytes."""
    holding = set()
    with caller.tenant(), connection.cursor() as cursor:
        for table in connection.introspection.table_names(cursor):
            cursor.execute(
                f"SELECT 1 FROM {table} t WHERE t::text ILIKE %s OR t::text LIKE %s LIMIT 1",
                [f"%{marker}%", f"%{marker.encode().hex()}%"],
            )
            if cursor.fetchone():
                holding.add(table)
    return holding
