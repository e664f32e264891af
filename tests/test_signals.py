"""A request to stop is never lost, wherever it finds the bot."""

import subprocess
import sys

import pytest

START = """
import asyncio, signal
from bot.signals import stop_on_signals, uninterrupted
stop_on_signals()
def ask(*_):
    signal.raise_signal(signal.SIGTERM)
"""


def printed(code):
    done = subprocess.run([sys.executable, "-uc", START + code], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout.split()


@pytest.mark.parametrize(
    "where",
    [
        "ask()",
        # Python drops an exception that is raised in these two.
        "type('Finalized', (), {'__del__': ask})()",
        "loop = asyncio.new_event_loop(); loop.call_soon(ask); loop.stop(); loop.run_forever()",
    ],
)
def test_it_stops_at_once_between_steps(where):
    assert printed(f"print('before')\n{where}\nprint('after')") == ["before"]


def test_it_finishes_the_step_that_it_is_in():
    assert printed("with uninterrupted(): ask(); print('step')\nprint('next')") == ["step"]


def test_a_second_request_does_not_wait():
    assert printed("with uninterrupted(): ask(); print(1); ask(); print(2)") == ["1"]
