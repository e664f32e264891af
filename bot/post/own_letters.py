"""The lines by which the bot's own letters are known, when a reply quotes one with no mark."""

from collections.abc import Sequence

from bot.config import Settings
from bot.store.letters import Posted


def own_lines(settings: Settings, replied_to: Sequence[Posted] = ()) -> list[str]:
    return [letter.opening for letter in replied_to[:1]]
