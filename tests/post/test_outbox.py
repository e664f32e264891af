import pytest

from tests.support.contests import always, distinct_letters, message
from tests.support.servers import faulty_relay


@pytest.mark.parametrize("hang", [False, True])
def test_an_smtp_connection_that_fails_at_any_point(contest, smtp, hang, later, monkeypatch):
    contest.configure(organizer=None)
    contest.deliver(message("Joan", "Always 4."))
    monkeypatch.setattr("bot.mail.smtp.TIMEOUT", 0.5)
    for budget in range(0, 2000, 45):
        with faulty_relay(smtp.port, budget, hang) as port:
            contest.configure_mail(smtp={"port": port})
            contest.serve(status=None)
        later(3600)
        if not contest.status()["outbox"]:
            break
    assert 100 < budget < 1900
    assert distinct_letters(contest, "Joan") == 1


def test_temporary_refusals_are_retried_with_backoff_for_five_days(contest, smtp, later):
    smtp.refuse = dict.fromkeys(["joan@example.org", "bernie@example.org"], "451 4.7.1 Try later")
    for name in ("Joan", "Bernie", "Frank"):
        contest.write(name, "Always 4.")
    assert (smtp.attempts.count("joan@example.org"), len(smtp.to("Frank"))) == (1, 1)
    for seconds, attempts in [(31, 2), (31, 2), (31, 3), (4 * 86_400, 4)]:
        later(seconds)
        contest.serve()
        assert smtp.attempts.count("joan@example.org") == attempts
    del smtp.refuse["bernie@example.org"]
    later(86_400)
    contest.serve()
    assert len(smtp.to("Bernie")) == 1
    assert "joan@example.org failed: 451" in contest.bot("status").out


def test_a_permanent_refusal_fails_one_letter_but_a_quota_fails_none(contest, smtp):
    smtp.refuse = {
        "joan@example.org": "550 5.1.1 No such user",
        "bernie@example.org": "550 5.4.5 Quota",
    }
    contest.write("Joan", "Always 4.")
    contest.deliver(message("Bernie", "Always 2."))
    assert "sending limit" in contest.serve(status=1).err
    smtp.refuse = {}
    contest.serve()
    assert (len(smtp.to("Joan")), len(smtp.to("Bernie"))) == (0, 1)
    assert "No such user" in contest.bot("status").out


def test_rate_limits_hold_and_replies_go_before_results(contest, smtp, later):
    contest.configure_mail(per_minute=2, per_day=5)
    contest.add({f"Person{n}": "[1]" for n in range(6)}, mailed=True)
    contest.run()
    contest.bot("send", "latest")
    contest.write("Dave", always(0))
    assert len(smtp.raw) == 2
    for seconds, sent in [(61, 4), (61, 5), (61, 5), (86_400, 7)]:
        later(seconds)
        contest.serve()
        assert len(smtp.raw) == sent
    assert smtp.raw[2][0] == "dave@example.org"
