"""A whole contest on loopback, with no account. What its people write is under mail/."""
