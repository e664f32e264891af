"""Programs that some tests need, and that not every machine has."""

import errno
import os
import shutil

import pyseccomp
import pytest


def missing(reason):
    if os.environ.get("REQUIRE_PROGRAMS"):
        pytest.fail(reason)
    pytest.skip(reason)


def need(program, package):
    path = shutil.which(program, path=os.environ["PATH"] + os.pathsep + "/usr/sbin")
    return path or missing(f"needs {program}, from the package {package}")


def need_language(language):
    if language != "python":
        need({"perl": "perl", "octave": "octave-cli"}[language], language)


def without_landlock():
    calls = pyseccomp.SyscallFilter(pyseccomp.ALLOW)
    calls.add_rule(pyseccomp.ERRNO(errno.ENOSYS), 444)  # landlock_create_ruleset
    calls.load()
