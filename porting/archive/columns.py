"""Most of a row's fields are columns of the same name. These go from one to the other as they are."""

from functools import cache
from typing import Any

from django.db.models import Model

from porting.archive.rows import Row


@cache
def shared(row: type[Row], model: type[Model]) -> tuple[str, ...]:
    columns = {field.name for field in model._meta.concrete_fields}
    return tuple(name for name in row.model_fields if name in columns)


def plain(row: Row, model: type[Model], *but: str) -> dict[str, Any]:
    """The values that a new row of `model` can take unchanged. No id or relation is ever among them."""
    return {name: getattr(row, name) for name in _plain_names(type(row), model) if name not in but}


@cache
def _plain_names(row: type[Row], model: type[Model]) -> list[str]:
    return [name for name in shared(row, model) if name != "id" and not model._meta.get_field(name).is_relation]
