"""One long match is played through shared memory. Nothing but its speed may show that."""

import gc
from dataclasses import replace

import psutil
import pytest

from bot.engine.exchange import Exchange
from bot.protocol.program import Program
from bot.sandbox import page
from bot.sandbox.lone_seat import FEWEST_ROUNDS
from tests.support.playing import QUICK, SAMPLES, one_match, playing, program, weights

pytestmark = pytest.mark.skipif(not page.WORKS_HERE, reason="only pipes are used here")
ROUNDS = FEWEST_ROUNDS
COUNTING = """\
class P:
    round = 0
    def play(self):
        self.round += 1
        return {} if self.round == {} else 2
    def announce_result(self, others):
        {} if self.round == {} else others.clear()
"""


def both_ways(monkeypatch, programs, **setup):
    on_page = one_match(programs, ROUNDS, **setup)
    monkeypatch.setattr(page, "WORKS_HERE", False)
    by_pipe = one_match(programs, ROUNDS, **setup)
    assert (on_page.moves == by_pipe.moves).all() and on_page.faults == by_pipe.faults
    return on_page


def counting(move="2", when=0, told="None"):
    return Program("class", "python", COUNTING.format(move, when, told, when), "P")


def test_ordinary_entries_play_the_same_moves(monkeypatch):
    assert not both_ways(monkeypatch, [program(path.read_text()) for path in SAMPLES]).faults


def test_a_slow_entry_puts_the_others_to_sleep_and_they_wake(monkeypatch):
    slow = playing("return sum(range(random.randrange(100_000))) % 5 + 1", "import random\n")
    assert not both_ways(monkeypatch, [slow, counting(), counting()]).faults


@pytest.mark.parametrize("when", [1, 300, ROUNDS])
@pytest.mark.parametrize(
    "failure",
    [
        {"move": "1 / 0"},
        {"move": "True"},
        {"move": "2**63"},
        {"move": "[0] * 10**10"},
        {"move": "sum(range(10**13))"},
        {"told": "others[5]"},
    ],
    ids=str,
)
def test_a_failure_has_the_same_line_and_round(monkeypatch, failure, when):
    played = both_ways(monkeypatch, [counting(when=when, **failure), counting()], guard=QUICK)
    assert [(name, fault.round) for name, fault in played.faults.items()] == [("0", when)]


@pytest.mark.parametrize("source", ["class P(:", "class P:\n    def __init__(self): 1 / 0"])
def test_an_entry_that_cannot_start_fails_alone(monkeypatch, source):
    played = both_ways(monkeypatch, [Program("class", "python", source, "P"), counting()])
    assert list(played.faults) == ["0"]


def test_an_entry_has_the_same_room_to_recurse(monkeypatch):
    top = "def depth():\n    try: return depth() + 1\n    except RecursionError: return 0\n"
    assert not both_ways(monkeypatch, [playing("return depth()", top), counting()]).faults


def test_a_finished_match_holds_on_to_nothing():
    one_match([counting(), counting()], ROUNDS)
    gc.collect()
    gc.disable()
    try:
        files = psutil.Process().num_fds()
        one_match([counting(), counting()], ROUNDS)
        assert psutil.Process().num_fds() <= files
        assert not any(type(each) is Exchange for each in gc.get_objects())
    finally:
        gc.enable()


def test_a_whole_float_is_a_move(monkeypatch):
    assert both_ways(monkeypatch, [counting("7.0", 9), weights("[1]")]).moves[8, 0, 0] == 7


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("words[page.MOVE], words[page.ANSWERED] = -1, 1\nos.read(0, 1)", "does not have"),
        ("words[page.ANSWERED] = 99\nos.read(0, 1)", "out of time"),
        ("while True: os.write(1, page.BELL)", "crashed"),
        ("os.ftruncate(page.DESCRIPTOR, 0)", "OSError"),
        ("memory.resize(1 << 20)", "OSError"),
    ],
)
def test_an_entry_that_misuses_its_page_harms_only_itself(body, cause):
    top = (
        "import mmap, os\nfrom bot.sandbox import page\n"
        "memory = mmap.mmap(page.DESCRIPTOR, 0)\n"
        "words = memoryview(mmap.mmap(page.DESCRIPTOR, 0)).cast('q')\n"
    )
    played = one_match([playing(body, top), counting()], ROUNDS, guard=replace(QUICK, policy=False))
    assert list(played.faults) == ["0"] and cause in played.faults["0"].message
    assert (played.moves[:, 0, 1] == 2).all()
