"""Code that is saved when an entry is filed changes nothing but how fast its processes start."""

import sqlite3
from contextlib import closing
from dataclasses import replace

import pytest

from bot.runs import verify
from bot.sandbox.jobs import with_compiled
from tests.support.contests import always
from tests.support.playing import GUARD, SAMPLES, one_match, playing, program, weights


def first_move(entry):
    played = one_match([entry, weights("[1]")], 1)
    assert not played.faults
    return played.moves[0, 0, 0]


def test_saved_code_plays_as_the_source_does():
    entries = [program(path.read_text()) for path in SAMPLES]
    saved = [with_compiled(entry, GUARD) for entry in entries]
    assert sum(bool(entry.compiled) for entry in saved) > len(saved) / 2
    assert (one_match(saved, 50, copies=2).moves == one_match(entries, 50, copies=2).moves).all()


def test_saved_code_is_used_in_place_of_compiling():
    # Compiling this needs more memory than the limit below allows. Loading it does not.
    entry = with_compiled(playing("return 3", "x = 1\n" * 20_000), replace(GUARD, move_seconds=60))
    tight = replace(GUARD, memory_mb=8)
    assert one_match([replace(entry, compiled=""), weights("[1]")], 1, guard=tight).faults
    assert not one_match([entry, weights("[1]")], 1, guard=tight).faults


@pytest.mark.parametrize(
    "spoil",
    [
        lambda saved: saved[:-8],
        lambda saved: "0" * 16 + saved[16:],
        lambda _: with_compiled(playing("return 4"), GUARD).compiled,
    ],
    ids=["cut short", "sealed under other rules", "of another source"],
)
def test_spoilt_code_is_passed_over(spoil):
    entry = with_compiled(playing("return 3"), GUARD)
    assert first_move(replace(entry, compiled=spoil(entry.compiled))) == 3


def test_a_constant_set_keeps_its_order():
    entry = playing("return [n for n in {17, 9, 1, 25}][0]")
    assert first_move(with_compiled(entry, GUARD)) == first_move(entry)


def test_filing_saves_the_code(folder):
    folder.add({"Joan": always(1), "Bernie": "[0, 1]"})
    with closing(sqlite3.connect(folder.path / "state/ledger.sqlite")) as ledger:
        assert (
            len(ledger.execute("SELECT * FROM facts WHERE name LIKE 'compiled:%'").fetchall()) == 1
        )


def test_verify_goes_by_the_source(folder, monkeypatch):
    folder.add({"Joan": always(1), "Bernie": always(2)})
    folder.run()
    asked = []
    monkeypatch.setattr(verify, "with_compiled", lambda entry, _: asked.append(entry) or entry)
    folder.bot("verify", "latest")
    assert {entry.source for entry in asked} == {always(1), always(2)}
