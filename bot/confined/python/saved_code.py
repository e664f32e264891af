"""Compiles a Python entry, or loads the code that was saved when it was filed.

Compiling is half of a process's start, and a third of its memory. Saved code is made by the entry's
own confined process before any of the entry has run, and is opened only by the entry's processes.
"""

import marshal
import sys
from binascii import a2b_base64, b2a_base64
from importlib.util import source_hash
from pathlib import Path
from types import CodeType

from RestrictedPython import transformer

from bot.confined.python import policy, shortcuts

# Code that was saved under another Python or other rules is of no use.
_RULES = source_hash(
    sys.version.encode()
    + b"".join(Path(str(each.__file__)).read_bytes() for each in (transformer, policy, shortcuts))
)


def compiled(source: str, saved: str, with_policy: bool) -> tuple[CodeType, bool]:
    """The entry's code, and whether its seats can share one run of it."""
    seal, _, packed = saved.partition(" ")
    if with_policy and seal == _seal(source, packed):
        found: tuple[CodeType, bool] = marshal.loads(a2b_base64(packed))
        return found
    tree = policy.parse(source)
    shares = with_policy and shortcuts.can_share(tree)
    return policy.compile_entry(tree, with_policy), shares


def to_save(source: str) -> str:
    code, shares = compiled(source, "", True)
    if _has_set(code):
        return ""
    packed = b2a_base64(marshal.dumps((code, shares)), newline=False).decode()
    return f"{_seal(source, packed)} {packed}"


def _seal(source: str, packed: str) -> str:
    return source_hash(_RULES + source.encode() + packed.encode()).hex()


def _has_set(code: CodeType) -> bool:
    """A constant set may come back in another order, and the entry would then play otherwise."""
    return any(
        isinstance(constant, frozenset) or (isinstance(constant, CodeType) and _has_set(constant))
        for constant in code.co_consts
    )
