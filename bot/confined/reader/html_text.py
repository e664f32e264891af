"""HTML mail as the text that its sender saw, indentation included. Quotations gain a `> `."""

import re
from dataclasses import dataclass, replace

from selectolax.lexbor import LexborHTMLParser, LexborNode

from bot.protocol.limits import DEEPEST_HTML, OverLimit

_BLOCKS = frozenset(
    """
    address article aside blockquote center dd div dl dt footer h1 h2 h3 h4 h5 h6 header hr li
    ol p pre section table tr ul
    """.split()
)
_UNSEEN = frozenset(
    {"head", "script", "style", "template", "title", "-comment", "s", "strike", "del"}
)
_SPACE = re.compile(r"[ \t\n\r\f]+")
_NUMBER = re.compile(r"(\d{1,3}|\d{0,3}[.,/]\d+)\s?%?")
_MOST_TAGS = 200_000


@dataclass(frozen=True)
class _Style:
    keep_space: bool = False
    keep_lines: bool = False
    in_cell: bool = False
    prefix: str = ""
    depth: int = 0


class _Page:
    def __init__(self) -> None:
        self.lines: list[str] = []
        self._line: list[str] = []
        self._space = False

    def write(self, text: str, style: _Style) -> None:
        for number, piece in enumerate(text.split("\n") if style.keep_lines else [text]):
            if number:
                self.end_line(style, force=True)
            if style.keep_space:
                self._put(piece, style)
                continue
            piece = _SPACE.sub(" ", piece)
            self._space |= piece.startswith(" ")
            self._put(piece.strip(" "), style)
            self._space |= piece.endswith(" ")

    def end_line(self, style: _Style, force: bool = False) -> None:
        if self._line or force:
            line = "".join(self._line or style.prefix)
            self.lines.append("" if line == "\xa0" else line.replace("\xa0", " "))
        self._line, self._space = [], False

    def next_cell(self) -> None:
        if self._line:
            self._line.append("\t")
        self._space = False

    def _put(self, text: str, style: _Style) -> None:
        if text:
            self._line.append((" " * self._space if self._line else style.prefix) + text)
            self._space = False


def html_to_text(html: str) -> str:
    _check_depth(html)
    page = _Page()
    zeros: set[int] = set()
    # A stack, not recursion. None stands for the end of a block.
    todo: list[tuple[LexborNode | None, _Style]] = [(LexborHTMLParser(html).body, _Style())]
    while todo:
        node, style = todo.pop()
        if node is None:
            page.end_line(style)
        elif node.tag == "-text":
            page.write(node.text_content or "", style)
        elif node.mem_id in zeros:
            page.write("0", style)
            page.end_line(style)
        elif node.tag == "br":
            page.end_line(style, force=True)
        elif node.tag not in _UNSEEN and "display:none" not in (css := _css(node)):
            if node.tag == "tbody":
                zeros |= _gaps_in_column(node)
            elif node.tag in ("td", "th"):
                page.next_cell()
            elif node.tag in _BLOCKS and not (style.in_cell and _alone_in_cell(node)):
                page.end_line(style)
                todo.append((None, style))
            page.write(_marker(node), style)
            inner = _inner_style(node, css, style)
            todo += [(child, inner) for child in reversed(list(node.iter(include_text=True)))]
    page.end_line(_Style())
    return "\n".join(page.lines)


def _check_depth(html: str) -> None:
    """The parser takes quadratic time on deep nesting, so it is measured first."""
    tags = re.findall(r"<(/?)(div|span|table|blockquote|font|[biu]|ul|ol)\b", html, re.I)
    depth = 0
    for closing, _ in tags:
        depth = max(0, depth - 1) if closing else depth + 1
        if depth > DEEPEST_HTML:
            raise OverLimit("limit.html_nesting", most=DEEPEST_HTML)
    if html.count("<") > _MOST_TAGS:
        raise OverLimit("limit.html_tags", most=_MOST_TAGS)


def _marker(node: LexborNode) -> str:
    """What the reader sees that is not in the text, where it changes the meaning of a number."""
    if node.tag == "sup" and node.text().strip().isdigit():
        return "^"
    start = (node.parent and node.parent.attributes.get("start")) or ""
    if node.tag == "li" and node.parent and re.fullmatch(r"[0-9]{1,6}", start) and start != "1":
        return f"{int(start) + [item.mem_id for item in node.parent.iter()].index(node.mem_id)}: "
    return ""


def _gaps_in_column(body: LexborNode) -> set[int]:
    """The empty rows in a column of numbers. A spreadsheet takes them for zero."""
    rows = [row for row in body.iter() if row.tag == "tr"]
    if any(len(list(row.iter())) != 1 for row in rows) or body.css_first("table"):
        return set()
    cells = [row.text().strip() for row in rows]
    filled = [at for at, cell in enumerate(cells) if cell]
    heading = filled.pop(0) if filled and not _NUMBER.fullmatch(cells[filled[0]]) else -1
    if not filled or not all(_NUMBER.fullmatch(cells[at]) for at in filled):
        return set()
    return {rows[at].mem_id for at in range(heading + 1, filled[-1]) if not cells[at]}


def _css(node: LexborNode) -> str:
    return (node.attributes.get("style") or "").lower().replace(" ", "")


def _alone_in_cell(node: LexborNode) -> bool:
    """Outlook wraps each cell's text in a paragraph, which does not end the row."""
    parent = node.parent
    return bool(parent and parent.tag in ("td", "th") and len(list(parent.iter())) == 1)


def _inner_style(node: LexborNode, css: str, style: _Style) -> _Style:
    if style.depth > DEEPEST_HTML:
        raise OverLimit("limit.html_nesting", most=DEEPEST_HTML)
    style = replace(style, depth=style.depth + 1, in_cell=node.tag in ("td", "th"))
    spacing = re.search(r"white-space(?:-collapse)?:([a-z-]+)", css)
    if kept := spacing[1] if spacing else {"pre": "pre", "textarea": "pre"}.get(node.tag or ""):
        keep = kept in ("pre", "pre-wrap", "break-spaces", "preserve")
        style = replace(style, keep_space=keep, keep_lines=keep or kept == "pre-line")
    classes = node.attributes.get("class") or ""
    if node.tag == "blockquote" and "border:none" in css and "quote" not in classes:
        return replace(style, prefix=style.prefix + "    ")  # Gmail's indent button.
    if node.tag == "blockquote" or "yahoo_quoted" in classes:
        return replace(style, prefix="> ")
    return style
