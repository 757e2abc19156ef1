"""Read a board as people give it, without ever dropping a tile in silence.

    marks → markup → brackets, or table and asides → layouts, with margins → the choice among proposals

`stages` runs them. Each takes a proposed reading of the whole text and yields one or more proposals. A stage
may drop syntax, such as a comma, a bracket or a code fence. Anything else that it leaves out goes into a
note, and if that could be tiles, the stage also proposes the reading that keeps it.

No stage decides between proposals. `proposals.choose` does, by one rule.
"""
