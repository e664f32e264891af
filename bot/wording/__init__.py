"""Facts, and the sentences that state them.

Code makes a `Phrase`: a key and values. phrases.txt has the English for each key, and a `Wording`
puts the organizer's own before it. Confined code imports only `phrase`.
"""
