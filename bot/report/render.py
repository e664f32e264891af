"""Fills in templates. In HTML ones everything is escaped."""

import re
from contextlib import suppress
from datetime import datetime
from functools import cache
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo

from jinja2 import Environment, FileSystemLoader, StrictUndefined, select_autoescape
from jinja2.bccache import Bucket, FileSystemBytecodeCache

from bot import text


def render(template: str, /, **values: Any) -> str:
    filled = _environment().get_template(template).render(**values)
    return text.printable(filled).strip() + "\n"


def local_time(moment: float, zone: ZoneInfo) -> str:
    local = datetime.fromtimestamp(moment, zone)
    return f"{local:%A} {local.day} {local:%B %Y, %H:%M} ({zone.key})"


def left_to_right(name: str) -> str:
    """In plain text, a name in Arabic or Hebrew would reverse the figures beside it."""
    return name + "\u200e" if re.search("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]", name) else name


def figure(value: float) -> str:
    """A total: exact if it is whole."""
    return f"{int(value):,}" if value == int(value) else f"{value:,.2f}"


class _Cache(FileSystemBytecodeCache):
    def dump_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError):
            super().dump_bytecode(bucket)


def _compiled_templates() -> _Cache | None:
    """Compiling the report takes a tenth of a short run, so Jinja keeps it in a private folder."""
    with suppress(OSError, RuntimeError):
        return _Cache()
    return None


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=select_autoescape(["html"]),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
        bytecode_cache=_compiled_templates(),
    )
    environment.filters |= {
        "counted": text.counted,
        "listed": text.listed,
        "ordinal": text.ordinal,
        "percent": text.percent,
        "figure": figure,
    }
    return environment
