"""A machine whose kernel has no Landlock."""

from tests.support.contests import always, message
from tests.support.programs import need_language, without_landlock

OLD_KERNEL = {"preexec_fn": without_landlock}


def test_commands_at_the_keyboard_warn_and_go_on(folder):
    folder.add({"Joan": always(1), "Bernie": always(2)})
    for arguments in (["check", folder.file(always(3))], ["run"]):
        assert "no kernel sandbox" in folder.installed(*arguments, **OLD_KERNEL).err
    assert "FAIL  Sandbox" in folder.installed("doctor", status=1, **OLD_KERNEL).out


def test_serve_refuses_until_the_organizer_opts_in(contest):
    assert "allow_unconfined" in contest.installed("serve", "--once", status=2, **OLD_KERNEL).err
    contest.deliver(message("Joan", always(1)))
    contest.configure(allow_unconfined=True)
    contest.installed("serve", "--once", **OLD_KERNEL)
    assert contest.versions() == {"Joan": 1}


def test_perl_is_refused_even_then(folder):
    need_language("perl")
    folder.configure(game="three-way-dilemma", languages=["perl"], allow_unconfined=True)
    done = folder.installed("check", folder.file("sub play { 'H' }", ".pl"), status=1, **OLD_KERNEL)
    assert "Perl code is refused" in done.err
