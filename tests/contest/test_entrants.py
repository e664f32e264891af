from tests.support.contests import reply, text


def test_names_are_unique_and_never_addresses(contest):
    contest.write("Joan <a@example.org>", "[1]")
    contest.write("JOAN <b@example.org>", "[1]")
    contest.write('"c@example.org" <c@example.org>', "[1]")
    contest.write("Frank", "Name: Agent 7\n\nAlways 4.")
    assert list(contest.versions()) == ["Joan", "JOAN 2", "Entry 3", "Agent 7"]


def test_several_entries_are_told_apart_by_name(contest):
    contest.configure(entries_per_person=2)
    receipt = contest.write("Joan", "Name: Low\n\n[1]")
    contest.write("Joan", "Name: High\n\nAlways 9.")
    assert "at most 2 entries" in text(reply(contest, "Joan", receipt, "Name: Third\n\n[1]"))
    reply(contest, "Joan", receipt, "Name: high\n\nAlways 8.")
    reply(contest, "Joan", receipt, "withdraw\nName: Low")
    assert contest.versions() == {"high": 2}
