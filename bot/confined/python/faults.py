"""Turns what went wrong in a Python entry into a fault line for the bot."""

import ast
import os
import reprlib
import traceback
from dataclasses import replace
from difflib import get_close_matches
from typing import Any

from bot.confined.python.policy import is_importable
from bot.confined.python.refusals import NoFiles, ReadOnly, Refused
from bot.protocol.program import ADAPTER_LINE, FILE_NAME, EntryFailed, Fault
from bot.protocol.wire import write_all
from bot.wording.phrase import Phrase, Text, packed, phrase, unpacked


def report(error: BaseException, seat: int = 0, round: int = 0) -> None:
    """Sends the fault. After a lack of memory nothing can be trusted, so the process ends."""
    fault = fault_of(error)
    if (in_adapter := (fault.line or 0) - ADAPTER_LINE) > 0:
        message = phrase("fault.in_adapter", fault=fault.message, line=in_adapter)
        fault = replace(fault, message=message, line=None)
    mark = "?" if fault.overrun else "!"
    line = f"{mark} {seat} {round} {fault.line or 0} {packed(fault.message)}\n"
    write_all(line.encode(errors="replace"))
    if fault.overrun:
        os._exit(0)


def fault_of(error: BaseException) -> Fault:
    if isinstance(error, EntryFailed):
        return error.fault
    if isinstance(error, SyntaxError):
        return Fault(f"{type(error).__name__}: {error.msg}", error.lineno)
    frames = traceback.walk_tb(error.__traceback__)
    lines = [line for frame, line in frames if frame.f_code.co_filename == FILE_NAME]
    line = lines[-1] if lines else None
    if isinstance(error, MemoryError):
        return Fault(phrase("fault.memory"), line, overrun=True)
    if isinstance(error, Refused | NoFiles | ReadOnly):
        return Fault(unpacked(str(error)), line)
    try:
        return Fault(_with_hint(error, f"{type(error).__name__}: {error}".rstrip(": ")), line)
    except Exception:
        return Fault(type(error).__name__, line)


def _with_hint(error: BaseException, said: str) -> Text:
    if isinstance(error, NameError) and is_importable(error.name or "", ["np"]):
        module = "numpy as np" if error.name == "np" else error.name
        return phrase("fault.add_import", error=said, module=module)
    if isinstance(error, AttributeError) and error.name:
        names = [name for name in dir(error.obj) if not name.startswith("__")]
        if alike := get_close_matches(error.name, names, 1, 0.75):
            return phrase("fault.did_you_mean", error=said, name=alike[0])
    return said


def illegal_move(move: Any, legal: Phrase, function: Any, source: str) -> EntryFailed:
    shown: Text = phrase("fault.object", type=type(move).__name__)
    # An entry's own __repr__ is not run, and an address in memory would differ from run to run.
    if type(move).__module__ in ("builtins", "numpy") and not _is_huge(move):
        shown = shown if "<" in reprlib.repr(move)[:1] else reprlib.repr(move)
    name = getattr(function, "__name__", "play")
    message = phrase("fault.returned", function=str(name), move=shown, legal=legal)
    return EntryFailed(Fault(message, _line_returning(move, function, source)))


def _is_huge(move: Any) -> bool:
    return isinstance(move, int) and move.bit_length() > 1000


def _line_returning(move: Any, function: Any, source: str) -> int | None:
    """The one `return` that can have given this move, or else the function's first line."""
    first = getattr(getattr(function, "__code__", None), "co_firstlineno", None)
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.FunctionDef) and node.lineno == first:
            exact, possible = [], []
            for statement in ast.walk(node):
                if isinstance(statement, ast.Return):
                    try:
                        value = ast.literal_eval(statement.value or "None")
                    except (ValueError, TypeError):
                        possible.append(statement.lineno)
                        continue
                    if type(value) is type(move) and value == move:
                        exact.append(statement.lineno)
            lines = exact or (possible if move is not None else [])
            return lines[0] if len(lines) == 1 else first
    return first
