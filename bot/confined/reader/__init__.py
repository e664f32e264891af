"""Finds the entry in what a person sent. All of this runs inside the sandbox, and runs no entry.

Two rules hold throughout: mend only damage that has one possible undoing, and where there are two
readings, ask.
"""
