"""Which class or function in a Python program is the one that plays."""

import ast
import re
from collections.abc import Sequence
from difflib import get_close_matches
from typing import cast

from bot.protocol.reading import Problem, Request
from bot.text import counted, listed

METHODS = ("announce_num_players", "announce_game_length", "get_ready", "announce_result", "play")
Definition = ast.ClassDef | ast.FunctionDef


class Unclear(Exception):
    def __init__(self, message: str, line: int | None = None) -> None:
        self.problem = Problem(line, message)


def find_player(tree: ast.Module, request: Request) -> Definition:
    classes = [node for node in tree.body if isinstance(node, ast.ClassDef)]
    functions = [node for node in tree.body if isinstance(node, ast.FunctionDef)]
    playing = [node for node in classes if "play" in _members(tree, node)]
    able = [node for node in functions if _takes(node, request.seats or 0)]
    if "function" not in request.kinds:
        able = []
    elif any(
        re.match(r"play ?=", ast.unparse(node))
        for node in tree.body
        if isinstance(node, ast.Assign)
    ):
        # It is a lambda or another function's name, so there is no `def` of it to give.
        return cast(ast.FunctionDef, ast.parse("def play(): pass").body[0])
    uses_them = _unnamed([*able, *playing], classes + functions)
    if able and any(node.name == "play" or not playing or uses_them == [node] for node in able):
        alone = _unnamed(able, functions + classes)
        return _only([node for node in alone if node.name == "play"] or alone, "function")
    if playing and "class" in request.kinds:
        return _only(_unnamed(playing, classes), "class")
    if classes and "class" in request.kinds:
        alike = get_close_matches("play", list(_members(tree, classes[-1])), 1)
        hint = f"; rename {alike[0]}() to play()" if alike else "; it must return your move"
        raise Unclear(f"class {classes[-1].name} has no play() method{hint}", classes[-1].lineno)
    line = functions[0].lineno if functions else None
    if "function" in request.kinds:
        wanted = counted(request.seats or 0, "list")
        raise Unclear(
            f"the function must take {wanted}: your own moves, then each opponent's", line
        )
    raise Unclear("a program must be a class with a play(self) method that returns your move", line)


def _takes(function: ast.FunctionDef, count: int) -> bool:
    positional = len(function.args.posonlyargs + function.args.args)
    required = positional - len(function.args.defaults)
    return required <= count and (count <= positional or bool(function.args.vararg))


def _unnamed(candidates: Sequence[Definition], all_of: Sequence[Definition]) -> list[Definition]:
    """Those that no other definition inherits from or names; or all, if they name each other."""
    named = {
        node.id
        for owner in all_of
        for node in ast.walk(owner)
        if isinstance(node, ast.Name) and node.id != owner.name
    }
    return [node for node in candidates if node.name not in named] or list(candidates)


def _only(candidates: list[Definition], kind: str) -> Definition:
    if len(candidates) > 1:
        names = listed([f"{node.name} (line {node.lineno})" for node in candidates], "or")
        raise Unclear(
            f"which {kind} should play, {names}? Send only that one", candidates[1].lineno
        )
    return candidates[0]


def _members(tree: ast.Module, node: ast.ClassDef) -> dict[str, int]:
    """The line of each name that a class defines, or inherits from one above it."""
    members: dict[str, int] = {}
    family = {node.name}
    for other in reversed(tree.body[: tree.body.index(node) + 1]):
        if isinstance(other, ast.ClassDef) and other.name in family:
            family.remove(other.name)
            family |= {base.id for base in other.bases if isinstance(base, ast.Name)}
            for statement in other.body:
                targets = getattr(statement, "targets", [statement])
                for name in (getattr(t, "id", None) or getattr(t, "name", None) for t in targets):
                    if name:
                        members.setdefault(name, statement.lineno)
    return members


def near_misses(tree: ast.Module, player: ast.ClassDef) -> list[Problem]:
    members = _members(tree, player)
    used = {node.attr for node in ast.walk(tree) if isinstance(node, ast.Attribute)}
    missing = [name for name in (*METHODS, "__init__") if name not in members]
    warnings = []
    for name, line in members.items():
        alike = get_close_matches(name.lower(), missing, 1, 0.75)
        if alike and name not in (*METHODS, *used) and not re.fullmatch("__.*__", name):
            warnings.append(Problem(line, f"{name}() is never called; did you mean {alike[0]}()?"))
    for node in ast.walk(player):
        if isinstance(node, ast.FunctionDef) and node.name in missing and node not in player.body:
            warnings.append(
                Problem(node.lineno, f"{node.name}() is never called; it is indented too far")
            )
    return warnings
