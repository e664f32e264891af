"""Plays a batch so that only an overrun in a single seat counts against an entry.

A process holds many seats, so running out of time or memory there may just mean that the batch was
too wide. The suspect plays one match alone. If that goes well, the batch goes on in narrower parts.
"""

from dataclasses import replace

import numpy as np

from bot.engine.batch import Batch
from bot.engine.lockstep import Progress, play_lockstep
from bot.engine.tally import Played, merge_faults
from bot.protocol.program import Fault


def unwatched(_: int) -> None:
    """The `Progress` of a batch that nobody follows."""


def play_batch(batch: Batch, progress: Progress = unwatched) -> Played:
    parts: list[Played] = []
    faults: dict[str, Fault] = {}
    start, width = 0, len(batch)
    while start < len(batch):
        part = batch.part(start, start + width)
        played = play_lockstep(part, progress)
        suspects = {name for name, fault in played.faults.items() if fault.overrun}
        guilty = {name: played.faults[name] for name in suspects}
        if len(part) > 1:
            guilty = _confirm(part, suspects)
        merge_faults(faults, guilty)
        batch = replace(batch, benched=batch.benched | guilty.keys())
        if suspects - guilty.keys():
            width = max(1, len(part) // 4)
            continue
        merge_faults(faults, {name: f for name, f in played.faults.items() if not f.overrun})
        parts.append(played)
        start += len(part)
        width = len(batch) if guilty else width
    return _joined(parts, faults)


def _confirm(batch: Batch, suspects: set[str]) -> dict[str, Fault]:
    """The suspects that also overrun in the first of their matches, played alone."""
    first_matches = {
        int((batch.lineups == index).any(axis=1).argmax())
        for index, player in enumerate(batch.players)
        if player.name in suspects
    }
    guilty: dict[str, Fault] = {}
    for match in sorted(first_matches):
        alone = replace(batch.part(match, match + 1), benched=batch.benched | guilty.keys())
        faults = play_lockstep(alone, unwatched).faults
        guilty |= {name: f for name, f in faults.items() if f.overrun and name in suspects}
    return guilty


def _joined(parts: list[Played], faults: dict[str, Fault]) -> Played:
    moves = [part.moves for part in parts if part.moves is not None]
    return Played(
        np.concatenate([part.points for part in parts]),
        {
            name: np.concatenate([part.counters[name] for part in parts])
            for name in parts[0].counters
        },
        faults,
        np.concatenate(moves, axis=1) if moves else None,
    )
