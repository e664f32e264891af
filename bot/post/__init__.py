"""A message's way through the bot. Each step imports only those after it.

inbox     copies the contest's mail from the server
handle    takes each message once, and records what became of it
rules     decide what the `case` asks for
choices   let a sender pick one of several entries
changes   make, hold or undo a change to an entry
answers   put the reply in words
outbox    queues it, for `send` to hand to the server
"""
