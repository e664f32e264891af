"""What the reader's template loads, since a confined process may not read its files."""

import mimetypes
from importlib import import_module

from bot.text import decode


def allow(packages: tuple[str, ...]) -> None:
    """The document packages may be read, so only the message that needs one loads it."""
    import_module("typing_extensions")  # For python-docx. It has no folder to be allowed.
    mimetypes.init()  # openpyxl would look in /etc.
    # chardet reads its tables when it first has to weigh one charset against another.
    decode(b"caf\xe9")
    decode(b"\xcd\xf5\x86\xb4", "gb2312")
