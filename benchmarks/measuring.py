"""Times the installed command, start-up included."""

import subprocess
import time
from contextlib import suppress
from dataclasses import dataclass
from statistics import median

import psutil

from tests.support.contests import Folder

TIMES = 3


def contest(path, sources, game="smallest-number", **settings):
    folder = Folder(path / "contest")
    folder.configure(game=game, **settings)
    folder.add({f"Entry {number}": source for number, source in enumerate(sources)})
    return folder


def timed(command):
    started = time.perf_counter()
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - started


def timed_run(folder, rounds, repetitions, **more):
    tournament = {"name": "t", "rounds": rounds, "repetitions": repetitions, **more}
    folder.configure(tournaments=[tournament])
    return timed(folder.command("run", "--seed", "1"))


def side_by_side(*measures, times=TIMES):
    """The median of each measure, taken in turns."""
    return list(
        map(median, zip(*([measure() for measure in measures] for _ in range(times)), strict=True))
    )


def verdict(ours, baseline, floor, target):
    ratio = baseline / ours
    standing = (
        "meets the target"
        if ratio >= target
        else "above the floor"
        if ratio >= floor
        else "BELOW THE FLOOR"
    )
    return f"{ours:.2f} s against {baseline:.2f} s: {ratio:.2f}x, {standing} ({floor}x, {target}x)"


@dataclass
class Watched:
    seconds: float
    #: The peak over all its processes, with shared pages counted once.
    megabytes: float


def watched(command, every=0.5, **options):
    started, peak = time.perf_counter(), 0
    process = psutil.Popen(command, stdout=subprocess.DEVNULL, **options)
    while True:
        with suppress(psutil.TimeoutExpired):
            assert process.wait(every) == 0
            return Watched(time.perf_counter() - started, peak / 1e6)
        total = 0
        for each in [process, *process.children(recursive=True)]:
            with suppress(psutil.Error):
                total += each.memory_full_info().pss
        peak = max(peak, total)
