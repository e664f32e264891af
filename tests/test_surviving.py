"""Nothing is lost or repeated, whatever goes wrong."""

import resource
import shutil
import signal
import subprocess
import sys
import time
from itertools import count

import pytest

from bot.intake import judge
from tests.support.contests import ROOT, always, message, scores, text
from tests.support.servers import faulty_relay


def kill_at_each_step(contest, tmp_path):
    """Yields after each kill and the tick that follows it, from the same start every time."""
    shutil.copytree(contest.path, tmp_path / "start")
    for step in count(1):
        shutil.rmtree(contest.path)
        shutil.copytree(tmp_path / "start", contest.path)
        contest.smtp.raw.clear()
        command = [
            sys.executable,
            "-m",
            "tests.support.killed",
            str(step),
            *contest.command("serve", "--once")[1:],
        ]
        status = subprocess.run(command, cwd=ROOT, stdout=subprocess.DEVNULL).returncode
        if status != -signal.SIGKILL:
            assert status == 0 and step > 10
            return
        contest.serve()
        yield
        assert not list(contest.path.rglob("*.draft"))


def distinct_letters(contest, name):
    letters = contest.smtp.to(name)
    assert len(letters) <= 2
    return len({letter["Message-ID"] for letter in letters})


def test_a_kill_at_each_step_of_a_message(contest, tmp_path):
    contest.serve()
    contest.deliver(message("Joan", "Always 4."))
    for _ in kill_at_each_step(contest, tmp_path):
        assert contest.versions() == {"Joan": 1}
        assert len(list(contest.path.glob("entries/*/*/message.eml"))) == 1
        assert distinct_letters(contest, "Joan") == 1


def test_a_kill_at_each_step_of_a_run(contest, tmp_path):
    contest.add({"Joan": "[1]", "Bernie": "[0, 1]"}, mailed=True)
    contest.serve()
    contest.bot("close")
    for _ in kill_at_each_step(contest, tmp_path):
        assert [scores(run) for run in contest.results()] == [{"Joan": 40, "Bernie": 0}]
        assert distinct_letters(contest, "Joan") == distinct_letters(contest, "Bernie") == 1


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


@pytest.fixture
def later(monkeypatch):
    def skip(seconds, clock=time.time):
        skip.total += seconds
        monkeypatch.setattr(time, "time", lambda: clock() + skip.total)

    skip.total = 0
    return skip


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


@pytest.mark.parametrize("room", [0, 600, 5000])
def test_a_disk_with_no_room(contest, room):
    contest.write("Bernie", "Always 2.")
    contest.deliver(message("Joan", "Always 4."))

    def fill():
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

    done = contest.installed("serve", "--once", status=1, preexec_fn=fill)
    assert "Traceback" not in done.err and not contest.smtp.to("Joan")
    contest.serve()
    assert (contest.versions(), len(contest.smtp.to("Joan"))) == ({"Bernie": 1, "Joan": 1}, 1)


def break_on(monkeypatch, word, error):
    def read(settings, guard, data, real=judge.read, **about):
        if word in data:
            raise error
        return real(settings, guard, data, **about)

    monkeypatch.setattr(judge, "read", read)


def test_a_message_that_crashes_the_handler_is_set_aside(contest, smtp, monkeypatch):
    with monkeypatch.context() as patched:
        break_on(patched, b"poison", KeyError("oops"))
        contest.deliver(message("Joan", "Always 4.\n\npoison"))
        assert contest.write("Bernie", "Always 2.")
    assert "joan@example.org was set aside" in text(smtp.to("Sam")[0])
    (line,) = contest.status()["attention"]
    contest.bot("import", "--reply", contest.path / line.split()[-1])
    assert (len(smtp.to("Joan")), contest.status()["attention"]) == (1, [])


def test_a_message_that_kills_the_bot_is_set_aside_after_five_tries(contest, monkeypatch):
    break_on(monkeypatch, b"poison", SystemExit(137))
    contest.deliver(message("Joan", "poison"))
    contest.deliver(message("Bernie", "Always 2."))
    assert [contest.serve(status=None).status for _ in range(6)] == [137] * 5 + [0]
    assert contest.versions() == {"Bernie": 1}


def test_the_bots_own_trouble_never_counts_against_a_message(contest, monkeypatch):
    contest.deliver(message("Joan", "Always 4."))
    with monkeypatch.context() as patched:
        break_on(patched, b"Always", OSError(28, "No space left on device"))
        said = [contest.serve(status=1).err for _ in range(7)]
    assert "disk is full" in said[0]
    contest.serve()
    assert contest.versions() == {"Joan": 1}


def test_an_oversized_message_is_refused_without_being_fetched(contest, monkeypatch):
    monkeypatch.setattr("bot.post.inbox.LARGEST_MESSAGE", 2000)
    assert "at most 25 MB" in text(contest.write("Joan", "Always 4.\n" + "padding\n" * 500))
    assert all(
        b"padding" not in path.read_bytes() for path in contest.path.glob("state/messages/*")
    )
