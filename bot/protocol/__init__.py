"""What crosses the trust boundary, and the checks on it. Both sides import this."""
