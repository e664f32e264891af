"""The far side of the trust boundary. The bot's own process imports none of it.

`sandbox` starts a `template`: a fresh interpreter with an empty environment, which never sees a
source, a seed or a password. For each job the template forks a process, which puts itself under
Landlock, seccomp and resource limits (`kernel`) and only then reads its work from a pipe. That
process is either the mail `reader`, or the host that plays all the seats of one entry: `python/`,
`perl.pl` or `octave.m`.
"""
