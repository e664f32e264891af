from tests.support.contests import message


def test_a_dry_run_stores_and_sends_nothing(contest, smtp):
    contest.deliver(message("Joan", "Always 4."))
    assert "joan@example.org would be: filed" in contest.bot("serve", "--dry-run").out
    assert ([path.name for path in contest.path.iterdir()], smtp.raw) == (["contest.yaml"], [])
