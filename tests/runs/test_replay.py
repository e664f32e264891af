from tests.support.contests import scores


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
