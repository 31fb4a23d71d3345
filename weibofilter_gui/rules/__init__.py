"""Rules: their syntax, matching, the lexicon and the learners. Nothing here knows a database."""
