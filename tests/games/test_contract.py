"""The contract that every game keeps."""

from itertools import permutations

import numpy as np
import pytest

from bot.config import default_settings
from bot.engine.players import house_program
from bot.games import BUILT_IN
from bot.intake.trial import run_trial
from tests.support.contests import ROOT, message, text
from tests.support.playing import GUARD
from tests.support.programs import need_language

OWN_GAME = str(ROOT / "examples/prisoners_dilemma.py")
every_game = pytest.mark.parametrize("name", [*BUILT_IN, OWN_GAME], ids=[*BUILT_IN, "own"])


@every_game
def test_contract_seats_are_scored_alike(name):
    game = default_settings(name).game
    seats = game.seating.size or 4
    moves = np.random.default_rng(0).integers(0, len(game.moves) or 4, (50, 3, seats)) + (
        not game.moves
    )
    points = game.score(moves)
    assert (points.shape, points.dtype) == ((len(game.scorings), *moves.shape), np.int64)
    for order in map(list, permutations(range(seats))):
        assert (game.score(moves[..., order]) == points[..., order]).all()


@every_game
def test_contract_house_players_pass_a_trial(name):
    settings = default_settings(name, tournaments=[{"name": "t", "rounds": "20"}])
    for player in settings.game.house:
        assert run_trial(settings, GUARD, house_program(settings.game, player), "1", 3, 20).scores


@every_game
def test_contract_examples_go_from_mail_to_a_results_letter(contest, smtp, name):
    need_language("perl"), need_language("octave")
    game = default_settings(name).game
    contest.configure(game=name, languages=["python", "perl", "octave"])
    sources = [*game.examples.values(), *game.house.values()]
    for number, source in enumerate(sources):
        contest.deliver(
            message(f"Person{number}", f"Hello,\n\nhere's my entry:\n\n{source}\n\nThanks,\nMe")
        )
    assert game.rules in text(contest.write("Curious", "help"))
    contest.bot("close")
    contest.serve()
    for number in range(len(sources)):
        receipt, results = map(text, smtp.to(f"Person{number}"))
        assert receipt.startswith("You are in") and results.startswith("You came")
        assert not game.seating.cast or all(
            "against Doug" in receipt and "grade" in each for each in (receipt, results)
        )
    contest.bot("verify", "latest")
