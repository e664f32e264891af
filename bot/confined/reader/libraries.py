"""Loads the reader's libraries in the template: a confined process may not read their files."""

from importlib import import_module

from bot.text import decode

FOR_DOCUMENTS = ("asn1crypto.cms", "docx", "openpyxl")


def load() -> None:
    for name in FOR_DOCUMENTS:
        import_module(name)
    # chardet reads its tables when it first has to weigh one charset against another.
    decode(b"caf\xe9")
    decode(b"\xcd\xf5\x86\xb4", "gb2312")
