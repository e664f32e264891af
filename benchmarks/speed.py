"""`bot run` beside an unsandboxed loop, and beside other tournament libraries."""

import json
import subprocess
import sys

from benchmarks import fields
from benchmarks.measuring import TIMES, contest, side_by_side, timed_run, verdict
from tests.support.contests import ROOT, scores

PEERS = ROOT / ".venv-bench/bin/python"
#: The two slowest baselines take minutes, and time in proportion. They play a tenth.
SHARE = 10
#: Runs of a second or so vary the most, and are repeated more often.
SHORT_TIMES = 7


def baseline(name, *arguments, python=sys.executable):
    command = [python, "-m", "benchmarks.baselines", name, json.dumps(arguments)]
    output = subprocess.run(command, cwd=ROOT, check=True, capture_output=True, text=True).stdout
    return json.loads(output.splitlines()[-1])


def _classes(path, rounds, repetitions, floor, target, times=TIMES):
    folder = contest(path, fields.adaptive(20))
    seconds = side_by_side(
        lambda: timed_run(folder, rounds, repetitions),
        lambda: baseline("plain_loop", rounds, repetitions)[0],
        times=times,
    )
    yield verdict(*seconds, floor, target)


def many_matches(path):
    """The headline figure, so each of five tries is shown and the slowest is judged."""
    folder = contest(path, fields.adaptive(20))
    tries = [(timed_run(folder, 1000, 200), baseline("plain_loop", 1000, 200)[0]) for _ in range(5)]
    yield "five tries: " + ", ".join(f"{plain / ours:.2f}x" for ours, plain in tries)
    yield verdict(*min(tries, key=lambda both: both[1] / both[0]), 0.9, 1.2)


def one_long_match(path):
    return _classes(path, 50_000, 1, 0.25, 0.4)


def short_matches(path):
    return _classes(path, 10, 1000, 0.3, 0.6, SHORT_TIMES)


def distributions(path):
    folder = contest(path, fields.DISTRIBUTIONS)
    times = side_by_side(
        lambda: timed_run(folder, 10**7, 1),
        lambda: SHARE * baseline("plain_sampling", 10**7 // SHARE)[0],
    )
    yield verdict(*times, 15, 25)


def axelrod(path):
    names, game = list(fields.DILEMMA), str(ROOT / "examples/prisoners_dilemma.py")
    folder = contest(path, map(fields.function, fields.DILEMMA.values()), game)
    for processes in (None, 2):
        times = side_by_side(
            lambda: timed_run(folder, 200, 10),
            lambda n=processes: baseline("axelrod_tournament", n, names, python=PEERS)[0],
            times=TIMES if processes else SHORT_TIMES,
        )
        yield f"processes={processes}: {verdict(*times, 5, 10)}"

    fixed = [name for name in names if name not in fields.RANDOM_DILEMMA]
    for name in fields.RANDOM_DILEMMA:
        folder.bot("remove", f"Entry {names.index(name)}")
    totals = scores(folder.run())
    expected = baseline("axelrod_tournament", None, fixed, python=PEERS)[1]
    assert [totals[f"Entry {names.index(name)}"] for name in fixed] == expected
    yield f"the {len(fixed)} deterministic strategies get the same scores in both"


def kaggle(path):
    (game := path / "game.py").write_text(fields.ROCK_PAPER_SCISSORS)
    bodies = (
        f"n, last = len(me), it[-1] if it else 0\n    return {throw}" for throw in fields.THROWS
    )
    folder = contest(path, map(fields.function, bodies), str(game))
    times = side_by_side(
        lambda: timed_run(folder, 1000, 1),
        lambda: SHARE * baseline("kaggle_matches", 1000, SHARE, python=PEERS)[0],
    )
    yield verdict(*times, 100, 200)


ROWS = [many_matches, one_long_match, short_matches, distributions, axelrod, kaggle]
