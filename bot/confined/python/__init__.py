"""The host for Python entries.

Its RestrictedPython `policy` turns forbidden code into a friendly error. The kernel layer does not
rely on that.
"""
