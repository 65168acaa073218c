"""Plain data as a model, or an error that names the file, field and cause."""

from os import PathLike
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from sqbench_pipeline.errors import InputError

M = TypeVar("M", bound=BaseModel)


def validated(
    model: type[M], data: object, *, file: str | PathLike[str] | None, place: str | None = None
) -> M:
    try:
        return model.model_validate(data)
    except ValidationError as error:
        first = error.errors()[0]
        field = ".".join(map(str, first["loc"]))
        raise InputError(f"{field}: {first['msg']}", file=file, place=place) from None
