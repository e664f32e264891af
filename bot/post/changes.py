"""Changes to someone's entry or letters: made at once with proof, and otherwise held."""

from dataclasses import dataclass, replace

from bot.contest import entrants
from bot.contest.entrants import NoRoom, Submission
from bot.contest.folder import Contest, log
from bot.errors import UsageError
from bot.mail.envelope import read_envelope
from bot.post import outbox
from bot.post.answers import about_entry, answer, reply
from bot.post.case import Case, Decision
from bot.protocol.reading import Reading
from bot.report import replies
from bot.shapes import adapter
from bot.store import entries, holds, messages, notices, runs
from bot.store.holds import Hold, Reason
from bot.store.letters import Posted
from bot.store.messages import Outcome

COMMANDS = ("withdraw", "stop", "start")


@dataclass(frozen=True)
class Change:
    """All that is needed to make a change later, exactly as it would have been made at once."""

    action: str  # enter, or one of COMMANDS
    message: str
    arrived: float
    name: str | None = None
    submission: Submission | None = None


def enter(case: Case) -> Decision:
    return _hold_late(case) if case.closed else _enter(case, _entry_change(case))


def _enter(case: Case, change: Change) -> Decision:
    assert change.submission
    try:
        replaces = entrants.target_of(case.contest, change.submission)
    except NoRoom:
        replaces = None  # Making the change then says so, and changes nothing.
    return _ask_to_confirm(case, change) if replaces and not case.proven else _make(case, change)


def request(case: Case, action: str) -> Decision:
    change = Change(action, case.message.hash, case.message.arrived, case.reading.name)
    nothing_at_stake = action == "withdraw" and not (
        _to_withdraw(case, change) or _held_entries(case, change)
    )
    return _make(case, change) if case.proven or nothing_at_stake else _ask_to_confirm(case, change)


def confirm(case: Case, letter: Posted) -> Decision:
    hold = holds.get(case.contest.store, int(letter.about))
    if not hold.open:
        answer(case, "nothing held")
        return Outcome.COMMAND, "yes, to a confirmation that was already used"
    holds.close(case.contest.store, hold.id)
    return _make(case, _change_in(hold))


def disown(case: Case, letter: Posted) -> Decision:
    """Undoes what a receipt reported, or drops what a confirmation asked about."""
    store, entry = case.contest.store, None
    if letter.kind == "confirm":
        holds.close(store, int(letter.about))
    elif case.closed:
        notices.add(
            store,
            f'{case.sender} said "not me" after the close, so nothing was changed. `bot remove` '
            "takes the entry out.",
            case.message.hash,
        )
        answer(case, "too late to undo", closed=case.closed)
        return Outcome.COMMAND, "not me, after the close"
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
    _hold(case, _entry_change(case), reason)
    text = f"An entry from {case.sender} is held: {reason}. `bot admit {case.sender}` lets it in."
    notices.add(case.contest.store, text)


def admit(contest: Contest, email: str) -> list[str]:
    """The organizer lets in an address's held entries, oldest first, so that the newest plays."""
    store, done = contest.store, []
    with store.transaction():
        if not (held := [hold for hold in holds.waiting(store, email) if hold.action == "enter"]):
            raise UsageError(f"No entry from {email} is held. `bot status` lists those that are.")
        for hold in held:
            outcome, detail = _make(*_reopened(contest, hold, vouched=True))
            done.append(f"{outcome.capitalize()}: {detail}.")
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
    store, change = contest.store, _change_in(hold)
    message = messages.get(store, change.message)
    assert message
    envelope = read_envelope(messages.path_of(store, message.hash).read_bytes())
    message = replace(message, reply=bool(contest.settings.mail))
    holds.close(store, hold.id)
    proven = vouched or message.proven
    return Case(contest, message, envelope, Reading(), hold.email, "", proven, [], []), change


def _entry_change(case: Case) -> Change:
    assert case.verdict
    submission = Submission(case.verdict, case.sender, case.reading.name, case.display_name)
    return Change("enter", case.message.hash, case.message.arrived, submission=submission)


def _hold(case: Case, change: Change, reason: Reason) -> int:
    recorded = adapter(Change).dump_json(change).decode()
    return holds.add(
        case.contest.store, case.sender, reason, change.action, change.arrived, recorded
    )


def _change_in(hold: Hold) -> Change:
    return adapter(Change).validate_json(hold.change)


def _hold_late(case: Case) -> Decision:
    store = case.contest.store
    if not any(hold.reason == Reason.LATE for hold in holds.waiting(store, case.sender)):
        earlier = entries.playing_for(store, case.sender)
        answer(case, "late", closed=case.closed, earlier=earlier)
    hold_entry(case, Reason.LATE)
    return Outcome.HELD, "late"


def _ask_to_confirm(case: Case, change: Change) -> Decision:
    hold, token = _hold(case, change, Reason.UNCONFIRMED), outbox.new_token()
    if change.submission:
        text = about_entry(
            case, "confirm", change.submission.verdict, action=change.action, token=token
        )
    else:
        text = replies.write("confirm", case.contest.settings, action=change.action, token=token)
    reply(case, "confirm", text, key=f"confirm:{hold}", about=str(hold), token=token)
    return Outcome.HELD, f"{change.action}, until the sender confirms"


def _make(case: Case, change: Change) -> Decision:
    if change.submission:
        return _file(case, change, change.submission)
    if change.action == "withdraw":
        withdrawn = _to_withdraw(case, change)
        for entry in withdrawn:
            entries.withdraw(case.contest.store, entry.id, change.arrived)
        for hold in (held := _held_entries(case, change)):
            holds.close(case.contest.store, hold.id)
        answer(
            case,
            "withdrawn",
            names=[entry.name for entry in withdrawn] or ["the one that was held"] * bool(held),
        )
    else:
        outbox.stop_letters(case.contest, case.sender, change.action == "stop")
        answer(case, "stopped" if change.action == "stop" else "started")
    return Outcome.COMMAND, change.action


def _held_entries(case: Case, change: Change) -> list[Hold]:
    held = [] if change.name else holds.waiting(case.contest.store, case.sender)
    return [hold for hold in held if hold.action == "enter" and hold.arrived <= change.arrived]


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
    reply(case, "receipt", receipt, key=f"receipt:{change.message}", about=f"{entry.id}/{number}")
    if any(run.kind == "final" and contest.is_closed(run.started) for run in runs.every(store)):
        notices.add(
            store,
            f"{entry.name} was filed after the final run. To count it, use `bot run`, then "
            "`bot send latest`.",
        )
    return Outcome.FILED, f"{entry.name}, version {number}"
