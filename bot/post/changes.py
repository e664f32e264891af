"""Changes to someone's entry or letters: made at once if sure and proven, and otherwise held."""

from dataclasses import replace

from bot.contest import entrants
from bot.contest.entrants import NoRoom, Submission
from bot.contest.folder import Contest, log
from bot.errors import UsageError
from bot.intake.judge import Verdict
from bot.mail.envelope import read_envelope
from bot.post import doubts, held, outbox
from bot.post.answers import about_entry, answer, ask_again, reply
from bot.post.case import Case, Decision
from bot.post.held import Change, change_in
from bot.protocol.reading import Reading
from bot.report import replies
from bot.store import entries, holds, letters, messages, notices, runs
from bot.store.holds import Hold, Reason
from bot.store.letters import Posted
from bot.store.messages import Outcome

COMMANDS = ("withdraw", "stop", "start")
_OUTDATES = {
    "enter": ("enter", "choose", "withdraw"),
    "withdraw": ("withdraw",),
    "stop": ("stop", "start"),
    "start": ("stop", "start"),
}


def enter(case: Case) -> Decision:
    return _hold_late(case) if case.closed else _enter(case, _entry_change(case))


def _enter(case: Case, change: Change) -> Decision:
    assert change.submission
    try:
        replaces = entrants.target_of(case.contest, change.submission)
    except NoRoom:
        replaces = None  # Making the change then says so, and changes nothing.
    return _make_or_ask(case, change) if replaces else _make(case, change)


def reject(case: Case, verdict: Verdict, kind: str = "rejection", about: str = "") -> Decision:
    earlier = entries.playing_for(case.contest.store, case.sender)
    # What someone who already plays wrote in passing may be no entry at all.
    template = "unclear" if earlier and not verdict.sure else "rejection"
    text = about_entry(case, template, verdict, earlier=earlier, closed=case.closed)
    reply(case, kind, text, about=about)
    return Outcome.REJECTED, verdict.problems[0].message.rstrip(".")


def request(case: Case, action: str) -> Decision:
    change = _change(case, action)
    nothing_at_stake = action == "withdraw" and not (
        _to_withdraw(case, change) or _held_entries(case, change)
    )
    return _make(case, change) if nothing_at_stake else _make_or_ask(case, change)


def confirm(case: Case, hold: Hold) -> Decision:
    if not hold.open:
        answer(case, "nothing held")
        return Outcome.COMMAND, "yes, to a confirmation that was already used"
    holds.close(case.contest.store, hold.id)
    return _make(case, change_in(hold).without_doubt())


def disown(case: Case, letter: Posted) -> Decision:
    """Undoes what a receipt reported, or drops what a letter asked about."""
    store = case.contest.store
    hold = held.asked_about(store, letter)
    if case.closed and not hold:
        notices.add(
            store,
            f'{case.sender} said "not me" after the close, so nothing was changed. `bot remove` '
            "takes the entry out.",
            case.message.hash,
        )
        answer(case, "too late to undo", closed=case.closed)
        return Outcome.COMMAND, "not me, after the close"
    if hold and hold.action == "disown" and not case.doubt:
        return confirm(case, hold)  # Asked whether they meant "not me", they say it again.
    return _make_or_ask(case, replace(_change(case, "disown"), letter=letter.token))


def _disown(case: Case, letter: Posted) -> Decision:
    store, entry = case.contest.store, None
    if hold := held.asked_about(store, letter):
        holds.close(store, hold.id)
    else:
        entry_id, number = map(int, letter.about.split("/"))
        entries.disown(store, entry_id, number)
        entry = entries.get(store, entry_id)
        notices.add(
            store,
            f"{case.sender} did not send version {number} of {entry.name}, so it is out of play.",
        )
    answer(case, "disowned", entry=entry)
    return Outcome.COMMAND, "not me"


def hold_entry(case: Case, reason: Reason) -> None:
    held.keep(case.contest.store, case.sender, _entry_change(case), reason)
    why = f"{reason}. {case.doubt}".strip()
    text = f"An entry from {case.sender} is held: {why} `bot admit {case.sender}` lets it in."
    notices.add(case.contest.store, text)


def admit(contest: Contest, email: str) -> list[str]:
    """The organizer lets in an address's held entries, oldest first, so that the newest plays.

    Its unsure commands are carried out only if no entry is held, so that none rides in with one.
    """
    store, done = contest.store, []
    with store.transaction():
        waiting = holds.waiting(store, email)
        unsure = [hold for hold in waiting if hold.reason == Reason.UNSURE]
        if not (admitted := [hold for hold in waiting if hold.action == "enter"] or unsure):
            raise UsageError(f"No entry from {email} is held. `bot status` lists those that are.")
        for hold in admitted:
            if holds.get(store, hold.id).open:
                case, change = _reopened(contest, hold, vouched=True)
                outcome, detail = _make(case, change.without_doubt() if hold in unsure else change)
                done.append(f"{outcome.capitalize()}: {detail}.")
        if left := [each.action for each in holds.waiting(store, email) if each in unsure]:
            done.append(f"Still held: {', '.join(left)}. To carry that out, admit them again.")
    log.info("The organizer admitted %s.", email)
    return done


def let_in_those_now_in_time(contest: Contest) -> None:
    """After a later deadline or `bot open`, a late entry is treated as if it had just come."""
    with contest.store.transaction():
        for hold in holds.waiting(contest.store):
            if hold.reason == Reason.LATE and not contest.is_closed(hold.arrived):
                outcome, detail = _enter(*_reopened(contest, hold, vouched=False))
                log.info("The entry from %s is now in time: %s, %s.", hold.email, outcome, detail)


def _reopened(contest: Contest, hold: Hold, vouched: bool) -> tuple[Case, Change]:
    store, change = contest.store, change_in(hold)
    message = messages.get(store, change.message)
    assert message
    envelope = read_envelope(messages.path_of(store, message.hash).read_bytes())
    message = replace(message, reply=bool(contest.settings.mail))
    holds.close(store, hold.id)
    proven = vouched or message.proven
    return Case(contest, message, envelope, Reading(), hold.email, "", proven, [], []), change


def _change(case: Case, action: str) -> Change:
    message = case.message
    return Change(action, message.hash, message.arrived, case.reading.name, doubt=case.doubt)


def _entry_change(case: Case) -> Change:
    assert case.verdict
    submission = Submission(case.verdict, case.sender, case.reading.name, case.display_name)
    return replace(_change(case, "enter"), submission=submission)


def _hold_late(case: Case) -> Decision:
    store = case.contest.store
    if not any(hold.reason == Reason.LATE for hold in holds.waiting(store, case.sender)):
        earlier = entries.playing_for(store, case.sender)
        answer(case, "late", closed=case.closed, earlier=earlier)
    hold_entry(case, Reason.LATE)
    return Outcome.HELD, "late"


def _make_or_ask(case: Case, change: Change) -> Decision:
    if case.proven and not change.doubt:
        return _make(case, change)
    if change.doubt and (hold := _asked_enough(case, change)):
        ask_again(case, hold, str(hold.id))
        return Outcome.HELD, f"{change.action}, which was asked about already"
    return _ask_to_confirm(case, change)


def _asked_enough(case: Case, change: Change) -> Hold | None:
    """Each confirmation has its own code, so the outbox cannot see that a responder repeats."""
    store = case.contest.store
    same = [
        hold
        for hold in holds.waiting(store, case.sender)
        if hold.reason == Reason.UNSURE
        and hold.arrived > change.arrived - outbox.DAY
        and letters.has_key(store, f"confirm:{hold.id}")
        and change_in(hold).asks_the_same_as(change)
    ]
    if (answered := held.asked_about(store, case.letter)) in same:
        return answered
    return same[-1] if len(same) >= outbox.SAME_LETTER_A_DAY - 1 else None


def _ask_to_confirm(case: Case, change: Change) -> Decision:
    reason = Reason.UNSURE if change.doubt else Reason.UNCONFIRMED
    hold, token = held.keep(case.contest.store, case.sender, change, reason), outbox.new_token()
    values = {"action": change.action, "token": token}
    if change.submission:
        text = about_entry(case, "confirm", change.submission.verdict, **values)
    else:
        text = replies.write("confirm", case.contest.settings, doubt=change.doubt, **values)
    reply(case, "confirm", text, key=f"confirm:{hold}", about=str(hold), token=token)
    unsure = f"{reason}, " * bool(change.doubt)
    return Outcome.HELD, f"{change.action}, {unsure}until the sender confirms"


def _make(case: Case, change: Change) -> Decision:
    if case.proven and not change.doubt:
        _drop_outdated_questions(case, change)
    if change.submission:
        return _file(case, change, change.submission)
    if change.action == "disown":
        return _disown(case, letters.with_tokens(case.contest.store, [change.letter])[0])
    if change.action == "withdraw":
        withdrawn = _to_withdraw(case, change)
        for entry in withdrawn:
            entries.withdraw(case.contest.store, entry.id, change.arrived)
        for hold in (dropped := _held_entries(case, change)):
            holds.close(case.contest.store, hold.id)
        answer(
            case,
            "withdrawn",
            names=[entry.name for entry in withdrawn] or ["the one that was held"] * bool(dropped),
        )
    else:
        outbox.stop_letters(case.contest, case.sender, change.action == "stop")
        answer(case, "stopped" if change.action == "stop" else "started")
    return Outcome.COMMAND, change.action


def _drop_outdated_questions(case: Case, change: Change) -> None:
    """Once someone has said it plainly, the bot need not wonder what they meant before."""
    store, one_each = case.contest.store, case.contest.settings.entries_per_person == 1
    outdated = _OUTDATES.get(change.action, ())
    for hold in holds.waiting(store, case.sender):
        if hold.reason in (Reason.UNSURE, Reason.SEVERAL) and hold.action in outdated:
            asked = change_in(hold)
            is_later = messages.place(store, asked.message) > messages.place(store, change.message)
            if not is_later and (one_each or asked.name == change.name):
                holds.close(store, hold.id)


def _held_entries(case: Case, change: Change) -> list[Hold]:
    waiting = [] if change.name else holds.waiting(case.contest.store, case.sender)
    return [
        hold
        for hold in waiting
        if hold.action in ("enter", "choose") and hold.arrived <= change.arrived
    ]


def _to_withdraw(case: Case, change: Change) -> list[entries.Entry]:
    """The address's entries; or of several, the one that a `Name:` line picks."""
    own = entries.playing_for(case.contest.store, case.sender)
    if change.name and len(own) > 1:
        name = change.name.casefold()
        own = [each for each in own if name in (each.name.casefold(), each.asked_name.casefold())]
    return [entry for entry in own if (entry.arrived or 0) <= change.arrived]


def _file(case: Case, change: Change, submission: Submission) -> Decision:
    contest, store = case.contest, case.contest.store
    try:
        target = entrants.target_of(contest, submission)
    except NoRoom as full:
        answer(case, "which", names=full.names)
        return Outcome.REJECTED, "the address has all the entries that it may"
    raw = messages.path_of(store, change.message).read_bytes()
    entry, number = entrants.file(contest, submission, target, change.arrived, raw)
    receipt = about_entry(case, "receipt", submission.verdict, entry=entry, number=number)
    version = f"{entry.id}/{number}"
    reply(case, "receipt", receipt, key=f"receipt:{change.message}:{version}", about=version)
    if change.doubt:
        doubts.set_for_version(store, version, change.doubt)
        notices.add(store, doubts.about_entry(entry, change.doubt), change.message)
    if any(run.kind == "final" and contest.is_closed(run.started) for run in runs.every(store)):
        notices.add(
            store,
            f"{entry.name} was filed after the final run. To count it, use `bot run`, then "
            "`bot send latest`.",
        )
    return Outcome.FILED, f"{entry.name}, version {number}" + ", unsure" * bool(change.doubt)
