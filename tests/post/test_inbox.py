import pytest

from tests.support.contests import message, text
from tests.support.servers import faulty_relay


@pytest.mark.parametrize("hang", [False, True])
def test_an_imap_connection_that_fails_at_any_point(contest, dovecot, hang, monkeypatch):
    contest.deliver(message("Joan", "Always 4."))
    contest.deliver(message("Bernie", "Always 2."))
    monkeypatch.setattr("bot.mail.imap.TIMEOUT", 0.5)
    for budget in range(0, 20_000, 700 if hang else 150):
        with faulty_relay(dovecot.port, budget, hang) as port:
            contest.configure_mail(imap={"port": port})
            if contest.serve(status=None).status == 0:
                break
    assert 1000 < budget < 19_000
    assert contest.versions() == {"Joan": 1, "Bernie": 1}
    assert len(contest.smtp.to("Joan")) == len(contest.smtp.to("Bernie")) == 1


def test_new_uids_and_moved_messages_repeat_nothing(contest, dovecot):
    contest.deliver(message("Joan", "Always 4."), "Junk")
    contest.write("Bernie", "Always 2.")
    with dovecot.client(contest.user) as client:
        client.select_folder("Junk")
        client.move(client.search(), "INBOX")
    contest.serve()
    for path in (dovecot.root / "mail" / contest.user).glob("dovecot*"):
        if path.name.startswith(("dovecot.index", "dovecot-uidlist")):
            path.unlink()
    dovecot.admin("mailbox", "update", "-u", contest.user, "--uid-validity", "77", "INBOX")
    contest.write("Frank", "Always 3.")
    assert contest.versions() == {"Joan": 1, "Bernie": 1, "Frank": 1}
    assert len(contest.smtp.raw) == 3


@pytest.mark.parametrize("message_id", [None, "<same@example.org>"])
def test_message_ids_may_be_missing_or_repeated(contest, message_id):
    for name in ("Joan", "Bernie"):
        mail = message(name, "Always 4.", Message_ID=message_id)
        contest.deliver(mail)
        contest.deliver(mail)
    contest.serve()
    assert (contest.versions(), len(contest.smtp.raw)) == ({"Joan": 1, "Bernie": 1}, 2)


def test_an_idle_tick_fetches_nothing(contest, monkeypatch):
    contest.deliver(message("Aunt", "Hello", "Lunch"))
    contest.write("Joan", "Always 4.")
    monkeypatch.setattr("imapclient.IMAPClient.fetch", lambda *_: pytest.fail("fetched"))
    assert contest.serve().out == ""


def test_an_oversized_message_is_refused_without_being_fetched(contest, monkeypatch):
    monkeypatch.setattr("bot.post.inbox.LARGEST_MESSAGE", 2000)
    assert "at most 25 MB" in text(contest.write("Joan", "Always 4.\n" + "padding\n" * 500))
    assert all(
        b"padding" not in path.read_bytes() for path in contest.path.glob("state/messages/*")
    )
