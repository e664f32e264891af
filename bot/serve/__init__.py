"""`bot serve`: one `tick`, the `daemon` that repeats it, and runs in the `background`."""
