"""Plain dataclasses to and from JSON, with their types checked."""

from functools import cache
from typing import Any, TypeVar

from pydantic import TypeAdapter

T = TypeVar("T")


def adapter(shape: type[T]) -> TypeAdapter[T]:
    found: TypeAdapter[T] = _adapter(shape)
    return found


_adapter: Any = cache(TypeAdapter)
