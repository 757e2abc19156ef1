"""The rule language: text is parsed against a whitelist and grounded into a tree over cells."""
