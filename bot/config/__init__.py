"""contest.yaml, validated."""

from bot.config.load import FILE_NAME, default_settings, load_settings
from bot.config.settings import Limits, Mail, Server, Settings, Tournament

__all__ = [
    "FILE_NAME",
    "Limits",
    "Mail",
    "Server",
    "Settings",
    "Tournament",
    "default_settings",
    "load_settings",
]
