import pytest

from bot.mail.subject import after_subject


@pytest.mark.parametrize(
    ("subject", "rest"),
    [
        ("Re: SMALLEST numberchallenge: help", ":help"),
        ("Smallest nubmer chalenge", ""),
        ("Smallest number", None),
        ("Largest number challenge", None),
    ],
)
def test_subjects(subject, rest):
    assert after_subject(subject, "Smallest number challenge") == rest
