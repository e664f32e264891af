import ast
import os
import random
import signal
import socket
import subprocess
import sys
import sysconfig
from dataclasses import replace

import numpy as np
import pytest

from bot.confined.python.seat_random import RandomModule
from bot.engine import seeds
from bot.errors import SandboxError
from bot.protocol.program import Program
from bot.sandbox import process
from tests.support.contests import ROOT, always
from tests.support.playing import (
    GUARD,
    QUICK,
    SAMPLES,
    one_match,
    playing,
    program,
    read_file,
    totals,
    tournament,
    weights,
)

NO_POLICY = replace(GUARD, policy=False)

PLAIN_CPYTHON = """
import contextlib, io, random, sys
path, name, seed, rivals = sys.argv[1], sys.argv[2], int(sys.argv[3]), eval(sys.argv[4])
random.seed(seed)
sys.modules["entry"] = module = type(sys)("entry")
moves = []
with contextlib.redirect_stdout(io.StringIO()):
    exec(open(path).read(), vars(module))
    player = getattr(module, name)()
    call = lambda method, *args: getattr(player, method, lambda *_: None)(*args)
    call("announce_num_players", 2), call("announce_game_length", len(rivals)), call("get_ready")
    for rival in rivals:
        moves.append(int(player.play()))
        call("announce_result", [rival])
print(moves)
"""


@pytest.mark.parametrize("rounds", [30, 250])
@pytest.mark.parametrize("sample", SAMPLES, ids=lambda path: path.stem)
def test_ordinary_python_moves_as_under_cpython(sample, rounds):
    entry = program(sample.read_text())
    played = one_match([entry, weights("[1, 1, 1, 1]")], rounds, copies=2)
    assert played.faults == {}
    words, _ = seeds.deal(("7", "test"), ["0", "1"], np.array([[0, 1]]), np.array([0]))
    seed = int.from_bytes(words[0, 0].tobytes())
    command = [
        sys.executable,
        "-c",
        PLAIN_CPYTHON,
        sample,
        entry.target,
        str(seed),
        str(played.moves[:, 0, 1].tolist()),
    ]
    expected = ast.literal_eval(subprocess.check_output(command, text=True))
    # Both copies of the match give it, so the two seats share nothing.
    assert played.moves[..., 0].T.tolist() == [expected, expected]
    assert len(set(expected)) > 1


@pytest.mark.parametrize(
    "line",
    [
        "import os",
        "from subprocess import run",
        "import numpy.ctypeslib",
        "open('x')",
        "exec('1')",
        "eval('1')",
        "globals()",
        "__import__('os')",
        "().__class__.__base__",
        "self.play.__globals__",
        "(x for x in []).gi_frame",
        "import random; random.shared = 1",
        "from collections import Counter; Counter.shared = 1",
        "async def f(): pass",
    ],
)
def test_the_policy_refuses_with_a_line_number(line):
    (problem,) = read_file(playing(f"{line}\nreturn 1").source).problems
    assert problem.line == 3


@pytest.mark.parametrize(
    "line",
    [
        "getattr(self.play, '__glo' + 'bals__')",
        "import operator; operator.attrgetter('play.__globals__')(self)",
        "import random; random._os",
        "import statistics; statistics.sys",
        "import numpy; numpy.load",
        "import math; alias = math; alias.shared = 1",
        "import fractions; setattr(fractions.Fraction, 'shared', 1)",
        "self.misspelt",
    ],
)
def test_what_cannot_be_seen_when_compiling_fails_when_run(line):
    fault = one_match([playing(f"{line}\nreturn 1"), weights("[1]")]).faults["0"]
    assert (fault.line, fault.round) == (3, 1)


def succeeds(attempt):
    """Whether an entry with all of Python at hand gets through `attempt`."""
    entry = playing(
        f"try:\n    {attempt}\nexcept (OSError, KeyError, ValueError):\n    return 1\nreturn 2",
        "import os\n",
    )
    played = one_match([entry, weights("[1]")], 1, guard=NO_POLICY)
    assert played.faults == {}
    return played.moves[0, 0, 0] == 2


def test_the_kernel_alone_keeps_an_entry_in(folder, tmp_path, monkeypatch, request):
    folder.add({"Rival": always(1)})
    rival = folder.path / "entries/0001/v1/source.py"
    monkeypatch.setenv("BOT_TEST_SECRET", "swordfish")
    monkeypatch.setattr(process, "_templates", {})  # One that starts after the secret is set.
    request.addfinalizer(process.warm_up().close)
    bystander = subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE)
    request.addfinalizer(lambda: bystander.communicate(b"\n"))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        attempts = [
            f"open({str(rival)!r}).read()",
            f"os.listdir({str(rival.parent)!r})",
            f"open({str(tmp_path / 'new')!r}, 'w')",
            f"os.chmod({str(rival)!r}, 0o777)",
            f"os.unlink({str(rival)!r})",
            f"os.truncate({str(rival)!r}, 0)",
            f"import socket; socket.create_connection({listener.getsockname()!r})",
            "os.environ['BOT_TEST_SECRET']",
            f"open('/proc/{bystander.pid}/environ').read()",
            f"os.kill({bystander.pid}, {signal.SIGTERM:d})",
            f"import fcntl; fcntl.fcntl(0, fcntl.F_SETOWN, {bystander.pid})",
            "os.fork() or os._exit(0)",
            "import subprocess; subprocess.run(['true'])",
            "os.execv('/bin/true', ['true'])",
            "import resource; resource.setrlimit(resource.RLIMIT_AS, (-1, -1))",
        ]
        assert [attempt for attempt in attempts if succeeds(attempt)] == []
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()
    assert succeeds("open(os.__file__).read()"), (
        "the policy is off, so the refusals were the kernel's"
    )
    assert (rival.read_text(), bystander.poll()) == (always(1), None)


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


@pytest.mark.parametrize(
    "draw",
    [
        "random.randrange(10**9)",
        "random.Random().randrange(10**9)",
        "random.seed() or random.randrange(10**9)",
        "random.SystemRandom().randrange(10**9)",
        "int(abs(statistics.NormalDist().samples(1)[0]) * 10**9)",
        "numpy.random.randint(10**9)",
        "numpy.random.default_rng().integers(10**9)",
        "numpy.random.seed() or numpy.random.randint(10**9)",
        "numpy.random.Generator(numpy.random.PCG64()).integers(10**9)",
    ],
)
def test_every_source_of_chance_belongs_to_the_seat(draw):
    module = next(name for name in ("numpy", "statistics", "random") if name in draw)
    entry = playing(f"return 1 + ({draw})", f"import {module}\n")
    first, again = (one_match([entry, entry], 4, copies=copies).moves for copies in (1, 3))
    assert (again == first).all()
    assert len(set(first.ravel().tolist())) == 8


def test_the_hash_seed_is_fixed():
    command = [sys.executable, "-c", "print(abs(hash('word')) + 1)"]
    expected = int(subprocess.check_output(command, env=os.environ | {"PYTHONHASHSEED": "0"}))
    assert (
        one_match([playing("return abs(hash('word')) + 1"), weights("[1]")], 1).moves[0, 0, 0]
        == expected
    )


def test_a_sandbox_that_dies_excludes_nobody(monkeypatch):
    monkeypatch.setattr(process, "_templates", {})
    template = process.warm_up()

    def kill_in_mid_match(self, moves, phase):
        template._process.kill()
        template._process.wait()

    monkeypatch.setattr("bot.engine.scorer.Scorer.add", kill_in_mid_match)
    with pytest.raises(SandboxError):
        tournament({"a": playing("return 1"), "b": playing("return 2")}, 10_000, 1)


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


@pytest.mark.parametrize(
    ("top", "members", "move"),
    [
        ("", "n = 0", "setattr(self, 'n', self.n + 1) or self.n"),
        ("SEEN = []", "", "SEEN.append(1) or len(SEEN)"),
        ("", "seen = []", "self.seen.append(1) or len(self.seen)"),
        ("", "def f(self, seen=[]): return seen.append(1) or len(seen)", "self.f()"),
        ("", "n = 0\n    def f(self): P.n += 1; return P.n", "self.f()"),
        ("", "n = 0\n    def f(self): type(self).n += 1; return self.n", "self.f()"),
        ("n = 0", "def f(self):\n        global n; n += 1; return n", "self.f()"),
        ("import itertools\nturns = itertools.count(1)", "", "next(turns)"),
        ("", "n = 0\n    def f(self): self.n += 1; return self.n", "self.f()"),
    ],
)
def test_no_kind_of_state_passes_between_seats(top, members, move):
    source = f"{top}\nclass P:\n    {members}\n    def play(self): return {move}\n"
    played = one_match([Program("class", "python", source, "P"), weights("[1]")], 3, copies=3)
    assert played.moves[..., 0].T.tolist() == [[1, 2, 3]] * 3


def test_the_quick_draws_are_the_librarys():
    def draws(dice):
        return [
            (dice.randint(-3, n), dice.choice(range(n)), dice.choices("abc", [1, 0, n / 7]))
            for n in range(1, 300)
        ]

    assert draws(RandomModule(2**100 + 5)) == draws(random.Random(2**100 + 5))


def test_the_sandbox_finds_packages_that_come_first_on_the_path():
    code = "from bot.sandbox.process import kernel_missing; print(kernel_missing())"
    path = os.pathsep.join([sysconfig.get_path("purelib"), str(ROOT)])
    done = subprocess.run(
        [sys.executable, "-S", "-P", "-c", code],
        env=os.environ | {"PYTHONPATH": path},
        capture_output=True,
        text=True,
    )
    assert done.stdout == "None\n", done.stderr
