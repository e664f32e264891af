"""Where the contest stands, for the organizer's eyes."""

import time
from typing import Any

from bot.contest import schedule
from bot.contest.folder import Contest
from bot.post.invitations import not_entered
from bot.store import entries, failures, holds, letters, messages, runs
from bot.store.files import stamp
from bot.store.holds import Reason
from bot.store.messages import Outcome
from bot.store.runs import Run


def status(contest: Contest) -> dict[str, Any]:
    store, now = contest.store, time.time()
    upcoming, closes = schedule.next_run(contest, now), contest.closes
    finished = [run for run in runs.every(store) if run.finished]
    return {
        "name": contest.settings.name,
        "game": contest.settings.game_spec.name,
        "open": not contest.is_closed(now),
        "closes": closes and stamp(closes),
        "next_run": upcoming and {"kind": upcoming[0], "time": stamp(upcoming[1])},
        "last_run": finished[-1].name if finished else None,
        "entries": [_describe(contest, entry) for entry in entries.playing(store)],
        "champions": [name for name, _, _ in entries.champions(store)],
        "not_entered": not_entered(contest),
        "inbox": len(messages.waiting(store)),
        "outbox": len(letters.waiting(store)),
        "held": [
            {
                "email": hold.email,
                "action": hold.action,
                "reason": hold.reason,
                "arrived": stamp(hold.arrived),
            }
            for hold in holds.waiting(store)
        ],
        "attention": _attention(contest, finished),
    }


def _describe(contest: Contest, entry: entries.Entry) -> dict[str, Any]:
    version = entries.read_version(contest.store, entry.id, entry.version or 0)
    return {
        "name": entry.name,
        "email": entry.email,
        "version": entry.version,
        "kind": version.program.kind,
        "language": version.program.language,
        "blind": version.blind,
        "filed": version.filed,
        "folder": f"entries/{entry.id:04}",
    }


def _attention(contest: Contest, finished: list[Run]) -> list[str]:
    store = contest.store

    def path(message: messages.Message) -> str:
        return str(messages.path_of(store, message.hash).relative_to(contest.folder))

    failure = failures.current(contest.folder)
    found = [f"The last tick failed: {failure}"] if failure else []
    for hold in holds.waiting(store):
        if hold.action == "enter":
            waits = " Its sender was asked to confirm." * (hold.reason == Reason.UNCONFIRMED)
            found.append(
                f"An entry from {hold.email} is held: {hold.reason}.{waits} `bot admit "
                f"{hold.email}` lets it in."
            )
    found += [
        f"A message from {m.sender} was set aside ({m.detail}): {path(m)}"
        for m in messages.with_outcome(store, Outcome.SET_ASIDE)
    ]
    found += [
        f"{m.sender} wrote with no entry: {path(m)}"
        for m in messages.with_outcome(store, Outcome.QUESTION)[-10:]
        if m.sender != contest.settings.organizer
    ]
    found += [
        f"The {each.kind} letter to {each.recipient} {each.state}: {each.error}"
        for each in letters.undelivered(store)
    ]
    found += [
        f"The {each.kind} letter to {each.recipient} is delayed: {each.error}"
        for each in letters.waiting(store)
        if each.error
    ]
    last = finished[-1] if finished else None
    if last and not last.sent and last.kind != "manual" and not contest.settings.send_results:
        found.append(f"The results of {last.name} wait for `bot send latest`.")
    names = {entry.name.casefold() for entry in entries.playing(store)}
    for team, members in contest.settings.teams.items():
        found += [
            f"The team {team} names {name}, but no entry has that name."
            for name in members
            if name.casefold() not in names
        ]
    return found
