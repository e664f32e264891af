"""The builtins and modules that a Python entry sees."""

import builtins
import operator
import statistics
import sys
from collections.abc import Callable
from functools import cache, partial
from importlib import import_module
from types import FunctionType, ModuleType, SimpleNamespace
from typing import Any, cast

from bot.confined.python.policy import (
    IMPORT_GUARD,
    MODULES,
    REFUSE,
    REFUSED_BUILTINS,
    SUBMODULES,
    WRITE_GUARD,
    is_importable,
    is_refused,
    not_importable,
)
from bot.confined.python.refusals import Unavailable, not_allowed, read_only, refuse
from bot.confined.python.seat_random import CURRENT_RANDOM, SEAT, RandomModule
from bot.confined.python.stand_ins import MODULE_NAME, PARTIAL, keep_registries_apart, stand_in

#: The organizer's `modules`, in a template that has loaded them.
EXTRA: set[str] = set()
# Ways to files, to other code, or to text that is run as code.
_HIDDEN = frozenset(
    """
    DataSource ForwardRef fromfile fromregex genfromtxt get_type_hints info load loadtxt memmap
    make_dataclass save savetxt savez savez_compressed set_bit_generator show_config test
    Formatter
    """.split()
)

for _name in MODULES + SUBMODULES:
    if not _name.startswith("numpy"):
        import_module(_name)
vars(statistics)["random"] = CURRENT_RANDOM
keep_registries_apart()


class _EntryModule:
    """`dataclasses` looks in a class's module to see whether "ClassVar" is the real one."""

    @property
    def __dict__(self) -> dict[str, Any]:  # type: ignore[override]
        return {
            name: sys.modules.get(value.__name__) if isinstance(value, ModuleType) else value
            for name, value in SEAT.get().namespace.items()
            if name != "__builtins__"
        }


sys.modules[MODULE_NAME] = cast(ModuleType, _EntryModule())


@cache
def entry_builtins(policy: bool) -> dict[str, Any]:
    """Without the policy, an entry gets all of Python, and still its own `random`."""
    importer = partial(_import, policy)
    if not policy:
        return vars(builtins) | {"__import__": importer}
    allowed = {
        name: value for name, value in vars(builtins).items() if name not in REFUSED_BUILTINS
    }
    return allowed | {
        "__import__": importer,
        "__file__": "entry.py",
        WRITE_GUARD: _writable,
        IMPORT_GUARD: _need,
        REFUSE: refuse,
        "getattr": lambda target, name, *default: getattr(target, _allowed(name), *default),
        "setattr": lambda target, name, value: setattr(_writable(target), _allowed(name), value),
        "delattr": lambda target, name: delattr(_writable(target), _allowed(name)),
    }


def _allowed(name: str) -> str:
    if isinstance(name, str) and any(map(is_refused, str.split(name, "."))):
        raise AttributeError(f"`.{name}` is not allowed: an entry may not look inside Python")
    return name


def _writable(target: Any) -> Any:
    """Refuses writes to what an entry's seats share, since that would link its matches."""
    if isinstance(target, ModuleType | RandomModule) or (
        isinstance(target, type | FunctionType) and target.__module__ != MODULE_NAME
    ):
        raise read_only()
    return target


def _import(
    policy: bool,
    name: str,
    globals: Any = None,
    locals: Any = None,
    fromlist: Any = (),
    level: int = 0,
) -> Any:
    # An `import` statement passes None or a tuple. A list comes from C code that needs a helper.
    if isinstance(fromlist, list) or not (policy or name in MODULES + SUBMODULES):
        return __import__(name, globals, locals, fromlist, level)
    wanted = name if fromlist else name.partition(".")[0]
    if level or not is_importable(wanted, EXTRA):
        return Unavailable(not_importable(name or "."))
    if _is_extra(name):
        import_module(name)
    module = _module(wanted)
    if _is_extra(wanted) or _HIDDEN.isdisjoint(fromlist or ()):
        return module
    taken = {each: getattr(module, each) for each in fromlist if hasattr(module, each)}
    hidden = {each: not_allowed(f"{name}.{each}") for each in _HIDDEN.intersection(fromlist)}
    return SimpleNamespace(**hidden | taken)


def _need(*names: str) -> None:
    for name in names:
        if not is_importable(name, EXTRA):
            raise ModuleNotFoundError(f"No module named {name!r}", name=name)


def _is_extra(name: str) -> bool:
    return is_importable(name, EXTRA) and not is_importable(name)


@cache
def _extra_module(name: str) -> ModuleType:
    """Like `_view`, for a package whose parts may load only when they are asked for."""
    view = ModuleType(name)

    def fetch(attribute: str) -> Any:
        module = import_module(name)
        if attribute == "__all__":
            return [each for each in getattr(module, attribute, dir(module)) if hasattr(view, each)]
        if attribute[0] != "_" or attribute == "__version__":
            value = getattr(module, attribute)
            if not isinstance(value, ModuleType):
                return value
            if _is_extra(value.__name__):
                return _extra_module(value.__name__)
        raise AttributeError(f"module '{name}' has no attribute '{attribute}' in an entry")

    vars(view)["__getattr__"] = fetch
    return view


def _module(name: str) -> Any:
    if name == "random":
        return SEAT.get().random
    if name in PARTIAL:
        return stand_in(SEAT.get(), name)
    if _is_extra(name):
        return _extra_module(name)
    if name not in ("numpy", "numpy.random"):
        return _shared_module(name)
    seat = SEAT.get()
    if name not in seat.modules:
        from bot.confined.python.seat_numpy import random_attribute

        if name == "numpy":
            seat.modules[name] = _view(
                name, lambda attribute: getattr(_shared_module(name), attribute)
            )
            seat.modules[name].random = _module("numpy.random")
        else:
            seat.modules[name] = _view(name, partial(random_attribute, seat))
    return seat.modules[name]


def _view(name: str, find: Callable[[str], Any]) -> ModuleType:
    """A module that looks up each public name when it is first used."""
    view = ModuleType(name)

    def fetch(attribute: str) -> Any:
        if attribute == "__all__":
            return list(_public(name))
        if attribute not in _public(name):
            raise AttributeError(f"module '{name}' has no attribute '{attribute}' in an entry")
        vars(view)[attribute] = value = find(attribute)
        return value

    vars(view)["__getattr__"] = fetch
    return view


@cache
def _public(name: str) -> dict[str, Any]:
    return {
        attribute: value
        for attribute, value in vars(import_module(name)).items()
        if (attribute[0] != "_" or attribute == "__version__") and attribute not in _HIDDEN
        if not isinstance(value, ModuleType) or f"{name}.{attribute}" in SUBMODULES
    }


@cache
def _shared_module(name: str) -> ModuleType:
    """A copy of a module without its private names or the modules that it imported itself."""
    copy = ModuleType(name)
    for attribute, value in _public(name).items():
        if attribute != "random":
            nested = isinstance(value, ModuleType)
            vars(copy)[attribute] = _shared_module(f"{name}.{attribute}") if nested else value
    if exported := getattr(import_module(name), "__all__", None):
        vars(copy)["__all__"] = [attribute for attribute in exported if attribute in vars(copy)]
    if name == "json":
        vars(copy)["decoder"] = stand_in(SEAT.get(), "json.decoder")
    if name == "operator":
        vars(copy).update(attrgetter=_attrgetter, methodcaller=_methodcaller)
    return copy


def _attrgetter(*names: str) -> Any:
    return operator.attrgetter(*map(_allowed, names))


def _methodcaller(name: str, /, *args: Any, **keywords: Any) -> Any:
    return operator.methodcaller(_allowed(name), *args, **keywords)
