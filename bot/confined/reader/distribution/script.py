"""Several statements that build on each other. Taking just one list from them would misread."""

import ast
import re

from bot.confined.reader import layout
from bot.confined.reader.distribution.numbers import distribution, expression
from bot.confined.reader.repairs import repair
from bot.protocol.reading import Candidate

_CHANGES = re.compile(r"(?m)^\s*(\w+)(\[.*\] \S?=|\.(append|extend|insert|reverse|sort)\(| \S=)")
_ENDS_IN_A_DRAW = re.compile(r"random\.(choice|randint|randrange)\(.*\s*\Z")


def find(text: str) -> Candidate | None:
    if not re.search(r"(?m)^[ \t]*(\w+\s*=|[Ii]mport |from \w+ import)", text):
        return None
    found = layout.extract(text, lists=True)
    source, repairs = repair("\n".join(found.lines))
    repairs = found.repairs + repairs
    defined = set(re.findall(r"(?m)^\w+(?=\s*=[^=])|(?<=import )\w+|(?<= as )\w+$", source))
    # Each name's own definition is left out: `p = [...]` twice is two entries, and no script.
    used = set(re.findall(r"\w+", re.sub(r"(?m)^\w+\s*=|^(import|from) .*", "", source)))
    changed = re.search(r"(?m)^\w+ *[-+*]=", source)
    if not (defined & used or changed) or _ENDS_IN_A_DRAW.search(source):
        return None
    try:
        last = ast.unparse(ast.parse(source).body[-1])
    except (SyntaxError, ValueError):
        return distribution(source, *repairs)  # The trial reports the line.
    if result := re.fullmatch(r"print\((\w+)\)", last) or _CHANGES.search(last):
        source += "\n" + result[1]
    return expression(source, *repairs)
