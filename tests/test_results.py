"""Standings, intervals, the results letter, the report, and playing a run again."""

import csv
import io
import json
import re

import numpy as np
import pytest
from scipy import stats
from selectolax.lexbor import LexborHTMLParser

from bot.analysis.intervals import half_width, t_quantile, too_close
from bot.config import default_settings
from bot.protocol.program import Program
from tests.support.contests import always, scores, text
from tests.support.playing import SAMPLES, tournament, weights
from tests.support.programs import need_language
from tests.support.rings import examine

DICE = "import random\n" + always("random.randint(1, 3)")
THREE = {"Joan": "[0.5, 0.5]", "Bernie": DICE, "Frank": "[0.2, 0.3, 0.5]"}
TWO_LENGTHS = [
    {"name": "short", "rounds": 10, "repetitions": 40},
    {"name": "long", "rounds": 60, "repetitions": 5},
]


@pytest.mark.parametrize("freedom", [1, 2, 5, 29, 999, 10**6])
def test_the_t_quantile_is_scipys(freedom):
    assert t_quantile(freedom) == pytest.approx(stats.t.ppf(0.975, freedom), rel=1e-6)


# It keeps a number until that is matched, so its rounds are far from independent.
STICKY = """import random
class P:
    move = random.randint(1, 3)
    def announce_result(self, others):
        if self.move in others and random.random() < 0.2:
            self.move = random.randint(1, 3)
    def play(self):
        return self.move
"""


@pytest.mark.parametrize(
    "entry",
    [weights("[1, 1, 1]"), Program("class", "python", STICKY, "P")],
    ids=["fixed", "adaptive"],
)
def test_intervals_cover_the_true_mean_95_times_in_100(entry):
    trials, repetitions, rounds = 2000, 20, 12
    outcome = tournament(dict.fromkeys("abc", entry), rounds, trials * repetitions)
    means = outcome.tally.totals(3)[..., 0] / rounds
    truth = means.mean()  # Of 120,000 seats, so far more exact than any one trial.
    first, second = means[:2].reshape(2, trials, repetitions)
    assert 0.93 <= np.mean([abs(each.mean() - truth) <= half_width(each) for each in first]) <= 0.97
    assert 0.93 <= np.mean(list(map(too_close, first, second))) <= 0.97


def test_auto_repetitions_stop_when_narrow_enough_or_at_the_cap(folder):
    auto = {"rounds": 20, "repetitions": "auto", "precision": 0.01}
    folder.configure(
        tournaments=[auto | {"name": "free"}, auto | {"name": "capped", "max_repetitions": 50}]
    )
    folder.add(THREE)
    free, capped = folder.run("--seed", 1)["tournaments"]
    widths = [
        (high - low) / 2
        for low, high in (row["intervals"]["official"] for row in free["standings"])
    ]
    assert 0.01 / 1.6 < max(widths) <= 0.01 and capped["repetitions"] == 50
    assert folder.run("--seed", 1, "--jobs", 1, "--width", 37)["tournaments"] == [free, capped]


def test_results_json_has_the_contracts_shape(folder):
    folder.configure(house=["Modest"], tournaments=[{"name": "one", "rounds": 5}])
    folder.add(
        {
            "Joan": always(3),
            "Bernie": always(3),
            "Dave": always("0 if self.n == 4 else 1")
            + "    def announce_num_players(self, n):\n        self.n = n\n",
        }
    )
    run = folder.run("--seed", 7)
    assert (run["format"], run["kind"], run["game"], run["seed"], run["teams"]) == (
        1,
        "manual",
        "smallest-number",
        "7",
        [],
    )
    (one,) = run["tournaments"]
    assert [(row["entry"], row["rank"], row["scores"]) for row in one["standings"]] == [
        (name, 1, {"official": 0, "zero-sum": -5}) for name in ("Bernie", "Joan")
    ]
    assert one["standings"][0]["intervals"] == {"official": None, "zero-sum": None}
    assert one["excluded"][0]["reason"].startswith("round 1: play() returned 0")
    assert [row["entry"] for row in one["unranked"]] == ["Modest"]


def test_overall_weighs_tournaments_equally_and_leaves_out_the_blind_one(folder):
    rounds = {"a": 3, "b": 4, "c": 500}
    folder.configure(
        tournaments=[{"name": n, "rounds": r} for n, r in rounds.items()]
        + [{"name": "d", "rounds": 9, "blind": True}]
    )
    by_length = "    def announce_game_length(self, n):\n        self.n = n or 500\n"
    folder.add({"Sprinter": always("1 if self.n < 10 else 3") + by_length, "Stayer": always(2)})
    assert [(row["entry"], row["mean_place"]) for row in folder.run()["overall"]] == [
        ("Sprinter", 4 / 3),
        ("Stayer", 5 / 3),
    ]


def test_a_team_that_loses_a_member_is_not_ranked(folder):
    folder.configure(teams={"Duo": ["A", "B"]})
    folder.add({"A": "[1]", "B": "[abs(1 / (num_players - 4))]", "C": "[0, 1]", "D": "[0, 0, 1]"})
    assert list(scores(folder.run())) == ["C", "D"]


def test_the_letter_tells_each_reader_their_own_story(contest, smtp):
    contest.configure(tournaments=TWO_LENGTHS)
    late = always("1 if self.n < 30 or self.length != 60 else 1 / 0") + (
        "    n = 1\n    def announce_result(self, _):\n        self.n += 1\n"
        "    def announce_game_length(self, length):\n        self.length = length\n"
    )
    contest.add(
        {"Joan": "[0, 1]", "Bernie": "{3: 1}", "Frank": "{3: 1}", "Dave": late}, mailed=True
    )
    contest.run()
    contest.bot("send", "latest", "--note", contest.file("Well <played>!"))
    joan, dave, frank = (text(smtp.to(name)[0]) for name in ("Joan", "Dave", "Frank"))
    assert joan.startswith("Well <played>!\n\nYou came 1st of 4.") and re.search(
        r"\* 1  Joan", joan
    )
    assert "Well &lt;played&gt;!" in text(smtp.to("Joan")[0], "html")
    assert (
        "round 30: ZeroDivisionError: division by zero (line 3)" in dave and "ZeroDiv" not in joan
    )
    assert "cannot be told apart from Bernie" in frank
    assert "Equilibrium" not in joan + contest.latest("report.html").read_text()

    contest.bot("remove", "Dave")
    contest.bot("remove", "Joan")
    contest.run()
    assert "Subject: Correction:" in contest.bot("send", "latest", "--preview").out
    assert len(smtp.to("Frank")) == 1
    contest.bot("send", "latest")
    assert "up 1 place since the last run" in text(smtp.to("Frank")[1])


def test_final_results_say_what_would_have_done_better(folder):
    folder.add({"Joan": "{5: 1}", "Bernie": "[1]", "Frank": "[1]", "Mei": "{3: 1}"})
    folder.bot("close")
    folder.run()
    letter = folder.bot("send", "latest", "--preview").out
    assert "Always playing 2 in your seat would have won 100%" in letter
    assert "The number 3 won most often" in letter and "44.8%" in letter


def test_a_large_field_shows_the_top_and_the_neighbours_and_is_not_clipped(contest, smtp):
    contest.configure(
        tournaments=[{"name": f"t{n}", "rounds": 2, "repetitions": 2} for n in range(30)]
    )
    contest.add({f"{'ü' * 55}{n:02}": f"{{{n + 1}: 1}}" for n in range(40)}, mailed=True)
    contest.bot("close")
    contest.serve()
    letter = smtp.to("person30")[0]
    shown = set(re.findall(r"ü(\d\d)", text(letter).split("Overall")[1].split("The overall")[0]))
    assert shown == {f"{n:02}" for n in [*range(10), *range(28, 33)]}
    assert max(len(raw) for _, raw in smtp.raw) < 102_000


AWKWARD = ["=1+1", "<b>x</b>", "[red]", "two\nlines", "\x1b[31mescape", "مريم", "007"]
CLEANED = ["=1+1", "<b>x</b>", "[red]", "two lines", "[31mescape", "مريم", "007"]


def test_names_stay_text_everywhere(contest, smtp):
    contest.configure(name="<i>Cup</i>\nBcc: x@example.org", tournaments=TWO_LENGTHS)
    contest.add(dict.fromkeys(AWKWARD, "[0.5, 0.5]"), mailed=True)
    contest.bot("close")
    terminal = contest.bot("run").out + contest.bot("status").out
    contest.bot("send", "latest")
    letter = smtp.to("person0")[0]
    assert letter["Bcc"] is None and "\x1b" not in terminal
    for page in map(
        LexborHTMLParser, [text(letter, "html"), contest.latest("report.html").read_text()]
    ):
        assert set(CLEANED) <= {node.text() for node in page.css("bdi")}
        assert "<b>x" not in page.html and "<i>Cup" not in page.html
    assert all(name in text(letter) and name in terminal for name in CLEANED)
    for sheet in (contest.latest("standings.csv").read_text(), contest.bot("export").out):
        cells = {cell for row in csv.reader(io.StringIO(sheet)) for cell in row}
        assert sheet.startswith("\ufeff") and {"'=1+1", "'007", "مريم"} <= cells


def test_the_report_stands_alone_and_shows_sources_only_when_allowed(folder):
    folder.configure(organizer="joan@example.org", publish_sources=True)
    folder.add(THREE | {"Mei": "# by mei@example.org\n" + always("4  # marker")}, mailed=True)
    for close, publish, shown in [(False, True, False), (True, False, False), (True, True, True)]:
        folder.configure(publish_sources=publish)
        folder.bot("close" if close else "open")
        run = folder.run()
        page = folder.latest("report.html").read_text()
        assert ("marker" in page) == shown
    assert not re.search(r"<script|src=|href=|url\(|@import", page)
    assert "organizer</span>" in page and run["entries"][0]["sha256"] in page
    assert not any("example.org" in path.read_text() for path in folder.path.glob("results/*/*"))
    assert "mei@example.org" in folder.bot("export", "latest").out


def test_verify_uses_what_the_run_recorded(folder):
    folder.configure(tournaments=TWO_LENGTHS)
    folder.add(THREE)
    folder.run()
    folder.add({"Joan": "[1]", "Mei": "[1]"})
    folder.bot("rename", "Bernie", "Bernard")
    folder.bot("remove", "Frank")
    path = folder.latest("results.json")
    folder.configure(game="three-way-dilemma", tournaments=...)
    assert "is verified" in folder.bot("verify", "latest").out
    stored = json.loads(path.read_text())
    stored["tournaments"][1]["standings"][0]["scores"]["official"] += 1
    stored["libraries"]["numpy"] = "0.1"
    path.write_text(json.dumps(stored))
    said = folder.bot("verify", "latest", status=1).out
    assert "long: " in said and "short: " not in said and "numpy 0.1" in said
    (folder.path / "entries/0001/v1/source.py").write_text("[1]")
    assert "is not what was filed" in folder.bot("verify", "latest", status=1).err


def test_verify_exposes_an_entry_that_links_its_seats(folder):
    folder.configure(tournaments=[{"name": "t", "rounds": 4, "repetitions": 24}])
    linked = (
        "import math\nclass P:\n    def tick(self):\n        self.n = getattr(self, 'n', 0) + "
        "1\n    def play(self):\n        P.tick(math)\n        return 1 if math.n > 20 else 3\n"
    )
    folder.add({"Linked": linked, "Joan": "[0, 1]"})
    folder.run()
    folder.bot("verify", "latest", status=1)


def test_replayed_matches_add_up_to_the_scores(folder):
    folder.configure(
        game="three-way-dilemma", tournaments=[{"name": "t", "rounds": 6, "repetitions": 2}]
    )
    folder.add(
        dict.fromkeys("ABCD", "import random\ndef f(a, b, c):\n    return random.choice('HT')")
    )
    expected, totals = scores(folder.run()), dict.fromkeys("ABCD", 0)
    for match in range(1, 9):
        _, names, *rounds, sums = folder.bot(
            "replay", "latest", "t", "--match", match
        ).out.splitlines()
        assert len(rounds) == 6
        for name, years in zip(names.split()[1:], sums.split()[1:], strict=True):
            totals[name] += int(years)
    assert totals == expected
    assert "had 8" in folder.bot("replay", "latest", "t", "--match", 9, status=2).err


@pytest.mark.parametrize("seed", [0, 1, 9, 13, 33, 2054])
def test_rings_are_found_and_honest_fields_are_not_accused(seed):
    need_language("perl")
    members, teams = examine(seed, planted=True)
    assert (teams, examine(seed, planted=False)[1]) == ([members], [])


def test_long_near_identical_sources_are_shown_to_the_organizer_alone(folder):
    source = next(path for path in SAMPLES if path.stem == "counting").read_text()
    example = default_settings("smallest-number").game.examples.values()
    folder.add(
        {
            "A": source,
            "B": source.replace("WINDOW = 7", "WINDOW = 8"),
            "C": list(example)[-1],
            "D": list(example)[-1],
        }
    )
    run = folder.run()
    assert (run["lookalikes"], run["teams"]) == ([["A", "B"]], [])
    assert "lookalikes" not in folder.results()[0]
