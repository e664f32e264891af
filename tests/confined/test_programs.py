"""Everyday programs play as they do outside, and the right part of each plays."""

import json
from dataclasses import replace
from pathlib import Path

import pytest

from bot.games import GameSpec, load_game
from bot.protocol.program import Program
from tests.support.playing import GUARD, one_match, playing, read_file, weights
from tests.support.programs import need_language

FOLDER = Path(__file__).parents[1] / "samples/programs"
GAME = GameSpec("game.py", (FOLDER / "game.py").read_text())
ZERO = Program("function", "python", "def play(mine, theirs): return 0", "play")
COPY = "def play(mine, theirs):\n    return theirs[-1] if theirs else 1\n"


def read(source, name="entry.txt"):
    return read_file(source, str(FOLDER / "game.py"), name)


def entry(source, name="entry.txt"):
    found = read(source, name)
    assert not found.problems
    need_language(found.program.language)
    return found.program


@pytest.mark.parametrize(
    ("name", "score"), json.loads((FOLDER / "expected.json").read_text()).items()
)
def test_the_samples_score_as_they_do_outside(name, score):
    program, game, total = entry((FOLDER / name).read_text(), name), load_game(GAME), 0
    for source in game.house.values():
        played = one_match([program, replace(ZERO, source=source)], 200, GAME)
        assert not played.faults
        total += sum(game.payoff(*moves) for moves in played.moves[:, 0].tolist())
    assert score in (None, total)


@pytest.mark.parametrize(
    "source",
    [
        COPY + "def rival(a, b): return 0\ndef demo(): print(play([], []))\ndemo()",
        "import matplotlib.pyplot as plt\nfrom subprocess import run\nfrom os import system\n"
        + COPY,
        "import unittest\n" + COPY + "class T(unittest.TestCase):\n    def test(self): eval('1')",
        "from json import load, loads\nassert loads('1')\n" + COPY,
        "DEBUG = False\nif DEBUG:\n    open('log', 'w')\n" + COPY,
        "try:\n    open('memory')\nexcept FileNotFoundError:\n    pass\n" + COPY,
        "import os, sys\nsys.path.insert(0, os.path.dirname(os.path.abspath(__file__)))\n"
        "print(sys.maxsize, os.getenv('A'), file=sys.stderr)\n" + COPY,
        "import sys\nsys.setrecursionlimit(9000)\ndef f(n): return n and f(n - 1)\nf(5000)\n"
        + COPY,
        "import logging, warnings\nlogging.basicConfig(level=logging.INFO, filename='a')\n"
        "warnings.filterwarnings('ignore')\nlogging.info('a')\n" + COPY,
        "import time\nend = time.time() + 1\nwhile time.time() < end:\n    pass\n" + COPY,
        "import contextlib, io, re, traceback\n"
        "with contextlib.redirect_stdout(io.StringIO()) as s:\n"
        "    print(7)\nassert re.match('7', s.getvalue())\ntraceback.print_exc()\n" + COPY,
        "def copy(a, b): return not b or b[-1] == 1\ndef play(p, q): return p([], []) + q([], [])",
        "class P:\n    last = 1\n    def play(self): return self.last\n"
        "    def announce_result(self, o): self.last = o[0]\n"
        "def demo(rounds=5, seed=1): return P().play()",
        "sub play { !@{$_[1]} || $_[1][-1] == 1 }\nsub check { play([], []) }\n",
        "sub copy { $_[1][-1] // 1 }\nsub selftest { print copy([], []) }\n",
        "my @m = map { 0 + $_ } <DATA>;\nsub play { @{$_[0]} ? $m[-1] : $m[0] }\n__DATA__\n1\n0\n",
        "clear all; clc;\nx = play([], []);\nfunction r = play(a, b)\n  r = isempty(b);\nend\n",
        "1;\nglobal k;\nk = 1;\ndisp(play([], []));\nfunction r = play(a, b)\n  global k\n"
        "  r = k * isempty(b);\nend\n",
    ],
)
def test_what_surrounds_a_player_does_not_change_it(source):
    played = one_match([entry(source), ZERO], 3, GAME, copies=2)
    assert not played.faults
    assert played.moves[..., 0].T.tolist() == [[1, 0, 0]] * 2


def test_a_demo_does_not_decide_between_two_players():
    source = "def a(m, t): return 1\ndef b(m, t): return 0\ndef demo(): print(a([], []))"
    assert "which function should play" in str(read(source).problems[0].message)


def test_all_problems_are_named_at_once():
    source = "import socket\ndef play(m, t):\n    socket.socket()\n    open('a')\n    eval('1')\n"
    assert [problem.line for problem in read(source + "def main(): input()").problems] == [3, 4, 5]


def test_a_refusal_in_play_names_the_others():
    source = "def play(m, t):\n    if m: exec('')\n    return eval('1') if t else 1"
    assert [warning.line for warning in read(source).warnings] == [2, 3]
    fault = one_match([entry(source), ZERO], 3, GAME).faults["0"]
    assert (fault.line, fault.round) == (2, 2) and "`eval` (line 3)" in str(fault.message)


@pytest.mark.parametrize("name", ["nowhere", "normcdf"])
def test_octave_names_a_missing_function(name):
    program = entry(f"function r = play(a, b)\n  r = {name}(1);\nend\n")
    fault = one_match([program, ZERO], 3, GAME).faults["0"]
    assert f"'{name}' undefined" in str(fault.message) and fault.line == 2


@pytest.mark.parametrize(
    ("module", "draw"),
    [
        ("os", "int.from_bytes(os.urandom(4))"),
        ("secrets", "secrets.randbelow(10**9)"),
        ("time", "time.time_ns()"),
        ("datetime", "datetime.datetime.now().microsecond"),
        ("scipy.stats", "scipy.stats.randint.rvs(0, 10**9)"),
    ],
)
def test_chance_and_time_belong_to_the_seat(module, draw):
    program = playing(f"return 1 + {draw}", f"import {module}\n")
    guard = replace(GUARD, modules=("scipy",))
    first, again = (one_match([program] * 2, 4, guard=guard, copies=n) for n in (1, 3))
    assert not first.faults and (again.moves == first.moves).all()
    assert len(set(first.moves.ravel().tolist())) == 8


@pytest.mark.parametrize(
    "kept", ["logging.getLogger('a').handlers", "sys.path", "os.environ.setdefault('a', [])"]
)
def test_no_state_passes_between_seats_through_a_module(kept):
    program = playing(f"return {kept}.append(0) or len({kept})", "import logging, os, sys\n")
    played = one_match([program, weights("[1]")], 3, copies=2)
    assert played.moves[..., 0].T.tolist() == [[1, 2, 3]] * 2


def test_a_contest_allows_its_modules_and_the_run_verifies(folder):
    source = playing("return 1 + binom.rvs(4, 0.5)", "from scipy.stats import binom\n").source
    assert "cannot be imported" in folder.bot("check", folder.file(source), status=1).out
    folder.configure(modules=["scipy"])
    folder.add({"Joan": source, "Bernie": "[0.5, 0.5]"})
    folder.run()
    folder.configure(modules=[])
    folder.bot("verify", "latest")
    folder.configure(modules=["not_here"])
    assert "`not_here` is not installed" in folder.bot("run", status=2).err
