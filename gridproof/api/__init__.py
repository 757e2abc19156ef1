"""The verbs, which are the only way in. Each takes a puzzle, a board, and the options as keywords.

A verb checks what it is given, and hands the work to the package whose job it is. It imports that package
only when it is called, so that no command pays for loading the others.
"""
