import subprocess
import time

import pytest
from hypothesis import HealthCheck, settings

from tests.support.contests import Folder, Mailed
from tests.support.programs import missing, need
from tests.support.servers import PASSWORD, Dovecot, Smtp

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def dovecot():
    program = need("dovecot", "dovecot-imapd")
    version = subprocess.run([program, "--version"], capture_output=True, text=True).stdout
    if not version.startswith("2.3"):
        missing(f"needs Dovecot 2.3, whose settings the tests write; this is {version}")
    server = Dovecot(program)
    yield server
    server.stop()


@pytest.fixture
def smtp():
    server = Smtp()
    yield server
    server.stop()


@pytest.fixture
def folder(tmp_path):
    return Folder(tmp_path / "contest")


@pytest.fixture
def contest(tmp_path, dovecot, smtp, monkeypatch):
    monkeypatch.setenv("BOT_MAIL_PASSWORD", PASSWORD)
    return Mailed(tmp_path / "contest", dovecot, smtp)


@pytest.fixture
def later(monkeypatch):
    def skip(seconds, clock=time.time):
        skip.total += seconds
        monkeypatch.setattr(time, "time", lambda: clock() + skip.total)

    skip.total = 0
    return skip
