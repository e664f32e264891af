"""A message's way through the bot. Each step imports only those after it.

inbox     copies the contest's mail from the server
handle    takes each message once, and records what became of it
rules     decide what the `case` asks for
choices   let a sender pick one of several entries
admit     lets in what was held
changes   make, hold or undo a change to an entry
answers   put the reply in words, and `notes` tell the rest of a team
outbox    queues it, for `send` to hand to the server
"""
