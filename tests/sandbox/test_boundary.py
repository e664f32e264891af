"""What comes back from a confined process is a claim, and is checked."""

import subprocess
import sys
from dataclasses import replace

import pytest

from tests.support.contests import always
from tests.support.playing import (
    QUICK,
    playing,
    totals,
    tournament,
)


@pytest.mark.parametrize(
    "forgery",
    [
        "bytes(16)",
        "b'\\x80 not a pickle' * 50",
        "b'! 1 1 spam\\n' * 1000",
        "bytes(3)); os.read(0, 1",
        "b''); os._exit(0",
    ],
)
def test_what_a_process_sends_is_not_trusted(forgery):
    forger = playing(f"os.write(1, {forgery})\nreturn 1", "import os\n")
    outcome = tournament(
        {"forger": forger, "a": playing("return 1"), "b": playing("return 2")},
        5,
        1,
        guard=replace(QUICK, policy=False),
    )
    assert totals(outcome) == {"a": 5, "b": 0}


def test_submitted_code_is_never_compiled_in_the_bots_process(folder):
    watcher = (
        "import sys, os; from bot.cli import main\n"
        "sys.addaudithook(lambda event, args: event == 'compile' and 'marker_' in str(args[0]) "
        "and os._exit(9))\nmain()"
    )
    entries = [("A", "[1 for marker_ in range(3)]"), ("B", always("1  # marker_"))]
    for arguments in [
        *(["add", folder.file(source), "--name", name] for name, source in entries),
        ["run"],
    ]:
        subprocess.run(
            [sys.executable, "-c", watcher, *folder.command(*arguments)[1:]],
            check=True,
            capture_output=True,
        )
    assert len(folder.results()[0]["tournaments"][0]["standings"]) == 2
