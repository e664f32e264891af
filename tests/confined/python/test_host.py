import pytest

from bot.protocol.program import Program
from tests.support.playing import (
    one_match,
    playing,
    weights,
)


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
