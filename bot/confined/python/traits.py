"""Tells when an entry's seats can share one run of its source with no way to notice.

A class of its own for each seat makes the seats slow: they crowd the processor's caches, and defeat
CPython's tuning of code to the types that it meets. Most entries keep all their state on `self`, or
have none. Their seats need only their own `random`, which the host swaps in before each call.
"""

import ast

_STATELESS = {"math", "collections", "itertools", "operator", "heapq", "bisect"}
_WAYS_TO_THE_CLASS = {"type", "setattr", "delattr", "getattr", "__class__", "__setattr__"}


def can_share(tree: ast.Module) -> bool:
    return all(map(_defines_only_constants, tree.body)) and not any(map(_may_leak, ast.walk(tree)))


def _defines_only_constants(node: ast.stmt) -> bool:
    match node:
        case ast.Import(names):
            return all(
                it.name in _STATELESS or (it.name, it.asname) == ("random", None) for it in names
            )
        case ast.ImportFrom(module, names):
            return module in _STATELESS and names[0].name != "*"
        case ast.FunctionDef(name, arguments, decorator_list=[], returns=returns):
            defaults = [*arguments.defaults, *filter(None, arguments.kw_defaults)]
            hints = [each.annotation for each in ast.walk(arguments) if isinstance(each, ast.arg)]
            calls = (n for hint in filter(None, [returns, *hints]) for n in ast.walk(hint))
            plain = name == "__init__" or not name.endswith("__")
            return (
                plain
                and all(map(_is_constant, defaults))
                and not any(isinstance(n, ast.Call) for n in calls)
            )
        case ast.ClassDef(bases=bases, keywords=[], body=body, decorator_list=[]):
            return all(isinstance(base, ast.Name) for base in bases) and all(
                map(_defines_only_constants, body)
            )
        case ast.Assign(targets, value):
            return all(isinstance(each, ast.Name) for each in targets) and _is_constant(value)
        case ast.Expr(ast.Constant()) | ast.Pass():
            return True
    return False


def _is_constant(node: ast.expr) -> bool:
    parts = (
        ast.Constant | ast.Tuple | ast.Load | ast.UnaryOp | ast.unaryop | ast.BinOp | ast.operator
    )
    return all(isinstance(each, parts) for each in ast.walk(node))


def _may_leak(node: ast.AST) -> bool:
    """Whether this could change a global, a class or a function, or rebind `random`."""
    match node:
        case ast.Global():
            return True
        case ast.Attribute(value, attr, context):
            on_self = isinstance(value, ast.Name) and value.id == "self"
            return (
                attr in _WAYS_TO_THE_CLASS
                or attr == "__dict__"
                or not (on_self or isinstance(context, ast.Load))
            )
        case ast.Name(name, context):
            return name in _WAYS_TO_THE_CLASS or (
                name in ("self", "random") and not isinstance(context, ast.Load)
            )
        case ast.FunctionDef(name) | ast.ClassDef(name) if name == "random":
            return True
        case ast.ClassDef(body=body):
            return any(isinstance(each, ast.Import | ast.ImportFrom) for each in body)
        case ast.arguments(args=[_, *others]):
            return any(each.arg == "self" for each in others)
        case ast.alias(asname="random"):
            return True
    return False
