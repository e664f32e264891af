"""The files in a contest's letters/, and the slips that have been found in them."""

import re
from pathlib import Path

from bot.text import decode, one_line


class OwnFiles:
    def __init__(self, folder: Path | None) -> None:
        self.folder = folder
        #: A sentence for each, with its file and line.
        self.slips: list[str] = []

    def read(self, name: str) -> str | None:
        """None if there is no such file, or none that can be used."""
        try:
            data = (self.folder / name).read_bytes() if self.folder else None
        except (FileNotFoundError, NotADirectoryError):
            return None
        except OSError as error:
            self.note(name, None, f"it cannot be read: {error.strerror}")
            return None
        if data is None:
            return None
        text = decode(data).removeprefix("\ufeff")
        if garbled := re.search("[\0-\x08\ufffd]", text):
            line = text.count("\n", 0, garbled.start()) + 1
            self.note(name, line, "some characters cannot be read; save the file as UTF-8 text")
            return None
        return text

    def note(self, name: str, line: int | None, slip: str) -> None:
        where = f"letters/{name}, line {line}" if line else f"letters/{name}"
        said = one_line(f"{where}: {slip}", 600)
        if (said := said if said.endswith((".", "?")) else f"{said}.") not in self.slips:
            self.slips.append(said)

    def note_failure(self, name: str, line: int | None, error: Exception) -> None:
        said = "it refers to itself" if isinstance(error, RecursionError) else error
        self.note(name, line, f"it could not be filled in: {said}")
