"""The RestrictedPython policy: ordinary Python runs as it is, and the rest is refused by line.

The stock policy rewrites every access into a call to a guard. This one checks names while
compiling and leaves the code alone, but for one guard on writes to objects other than `self`.
"""

import ast
from types import CodeType
from typing import Any

from RestrictedPython.compile import compile_restricted_exec
from RestrictedPython.transformer import INSPECT_ATTRIBUTES, RestrictingNodeTransformer

from bot.protocol.program import FILE_NAME, EntryFailed, Fault

MODULES = """
    random math statistics collections itertools functools operator heapq bisect fractions
    decimal copy enum dataclasses typing numpy
    """.split()
SUBMODULES = """
    collections.abc numpy.random numpy.linalg numpy.fft numpy.typing __future__
    numpy.lib numpy.lib.stride_tricks numpy.ma numpy.polynomial
    """.split()
REFUSED_BUILTINS = frozenset(
    """
    breakpoint compile dir eval exec exit globals help input locals memoryview open quit vars
    """.split()
)
WRITE_GUARD = "__write__"

_OPERATORS = """
    add sub mul matmul truediv floordiv mod divmod pow lshift rshift and xor or
    """.split()
_SPECIAL = """
    init new post_init init_subclass class name qualname doc slots all author version main
    members repr str format hash bool eq ne lt le gt ge call len iter next reversed contains
    getitem setitem delitem missing enter exit copy deepcopy neg pos abs invert int float index
    round trunc floor ceil match_args
    getattr setattr delattr get set set_name email license date copyright credits
    """.split()
_DUNDERS = frozenset(
    f"__{name}__"
    for name in _SPECIAL + [side + name for name in _OPERATORS for side in ("", "r", "i")]
)
_REFUSED_ATTRIBUTES = INSPECT_ATTRIBUTES | {"ctypes", "cffi", "tofile", "_evaluate"}


def is_refused(attribute: str) -> bool:
    return attribute in _REFUSED_ATTRIBUTES or _is_unknown_dunder(attribute)


def _is_unknown_dunder(name: str) -> bool:
    return len(name) > 4 and name[:2] == name[-2:] == "__" and name not in _DUNDERS


def compile_entry(tree: ast.Module, policy: bool = True) -> CodeType:
    """Code for an entry, or `EntryFailed` at the first thing that the policy refuses."""
    if not policy:
        return compile(tree, FILE_NAME, "exec", dont_inherit=True)
    code = compile_restricted_exec(tree, FILE_NAME, policy=EntryPolicy).code
    assert code, "the policy raises on what it refuses"
    return code


def parse(source: str) -> ast.Module:
    return ast.parse(source, FILE_NAME)


class EntryPolicy(RestrictingNodeTransformer):
    _imported: set[str]
    _bound: set[str]
    _self: str | None = None

    def error(self, node: ast.AST, info: str) -> None:
        raise EntryFailed(Fault(info, getattr(node, "lineno", None)))

    def not_allowed(self, node: ast.AST) -> None:
        what = "async code" if "Async" in (name := type(node).__name__) else name
        self.error(node, f"{what} is not allowed in an entry")

    def check_name(self, node: Any, name: str | None, allow_magic_methods: bool = False) -> None:
        if name and _is_unknown_dunder(name):
            self.error(node, f"`{name}` is not allowed: an entry may not look inside Python")

    def visit_Module(self, node: ast.Module) -> ast.AST:
        for statement in node.body:
            if only_when_run_by_hand(statement):
                assert isinstance(statement, ast.If)
                statement.body = [ast.copy_location(ast.Pass(), statement)]
        nodes = list(ast.walk(node))
        self._bound = {name for each in nodes if (name := _name_bound_by(each))}
        self._imported = {
            (each.asname or each.name).partition(".")[0]
            for each in nodes
            if isinstance(each, ast.alias)
        } - self._bound
        return self.node_contents_visit(node)

    def visit_Name(self, node: ast.Name) -> ast.AST:
        self.check_name(node, node.id)
        if node.id in REFUSED_BUILTINS and node.id not in self._bound:
            self.error(node, f"`{node.id}` is not allowed in an entry")
        return node

    def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
        on_self = getattr(node.value, "id", "") == self._self
        if not (on_self and node.attr == "__dict__"):
            self._check_attribute(node, node.attr)
        self.node_contents_visit(node)
        if isinstance(node.ctx, ast.Load) or on_self:
            return node
        if (root := _root_name(node)) in self._imported:
            self.error(node, f"`{root}` is imported, and an entry may not change it")
        guard = ast.Call(ast.Name(WRITE_GUARD, ast.Load()), [node.value], [])
        node.value = ast.fix_missing_locations(ast.copy_location(guard, node.value))
        return node

    def visit_ClassDef(self, node: ast.ClassDef) -> ast.AST:
        self.check_name(node, node.name)
        outer, self._self = self._self, "self"
        self.node_contents_visit(node)
        self._self = outer
        return node

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        self.check_name(node, node.name)
        self.check_function_argument_names(node)
        return self.node_contents_visit(node)

    def visit_MatchClass(self, node: ast.MatchClass) -> ast.AST:
        for attribute in node.kwd_attrs:
            self._check_attribute(node, attribute)
        return self.node_contents_visit(node)

    def check_import_names(self, node: ast.ImportFrom | ast.Import) -> ast.AST:
        modules = [alias.name for alias in node.names]
        if isinstance(node, ast.ImportFrom):
            modules = ["." * node.level + (node.module or "")]
        for module in modules:
            if module not in MODULES + SUBMODULES:
                self.error(node, f"`{module}` cannot be imported; only {', '.join(MODULES)} can")
        for alias in node.names:
            self.check_name(node, alias.name)
            self.check_name(node, alias.asname)
        return node

    def _check_attribute(self, node: ast.AST, attribute: str) -> None:
        if is_refused(attribute):
            self.error(node, f"`.{attribute}` is not allowed: an entry may not look inside Python")


# Syntax that the stock policy rewrites or refuses, and that needs neither.
for _syntax in """
    AnnAssign Assign AugAssign Call For Match MatchAs MatchMapping MatchOr MatchSequence
    MatchSingleton MatchStar MatchValue Nonlocal ParamSpec Subscript TryStar TypeAlias TypeVar
    TypeVarTuple With comprehension match_case
    """.split():
    setattr(EntryPolicy, f"visit_{_syntax}", RestrictingNodeTransformer.node_contents_visit)


def only_when_run_by_hand(statement: ast.stmt) -> bool:
    """An entry's own test code never runs here, so it may use what it likes."""
    return isinstance(statement, ast.If) and ast.unparse(statement.test) in (
        "__name__ == '__main__'",
        "'__main__' == __name__",
    )


def _name_bound_by(node: ast.AST) -> str | None:
    if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
        return node.id
    if isinstance(node, ast.FunctionDef | ast.ClassDef):
        return node.name
    return node.arg if isinstance(node, ast.arg) else None


def _root_name(node: ast.expr) -> str | None:
    while isinstance(node, ast.Attribute):
        node = node.value
    return node.id if isinstance(node, ast.Name) else None
