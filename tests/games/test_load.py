"""An organizer's own game file."""

import pytest

from tests.support.contests import ROOT

OWN_GAME = str(ROOT / "examples/prisoners_dilemma.py")


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ("POINTS[mine, others[0]]", "POINTS[mine]", "line 30: KeyError"),
        ("return POINTS[mine, others[0]]", "return 0.5", "whole numbers"),
        ("    seating = groups_of(2)\n", "", "`seating` must be"),
        ('"rounds": 200', '"round": 200', "Did you mean `rounds`?"),
        ("10},)", "10})", "`tournaments` must be a list"),
        ("return POINTS[mine, others[0]]", "return 10**17", "whole numbers"),
        ("(Game):", ":", "one subclass"),
    ],
)
def test_a_mistake_in_an_organizers_game_is_named(folder, old, new, complaint):
    (folder.path / "game.py").write_text((ROOT / OWN_GAME).read_text().replace(old, new))
    folder.configure(game="game.py", tournaments=...)
    assert complaint in folder.bot("status", status=2).err
