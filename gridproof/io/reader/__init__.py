"""Read a board as people give it, without ever dropping a tile in silence.

Each stage takes a proposed reading of the whole text and yields one or more proposals. A stage may drop
syntax, such as a comma, a bracket or a code fence. Anything else that it leaves out goes into a note, and if
that could be tiles, the stage also proposes the reading that keeps it.

    marks → markup, minizinc → brackets, or fields and asides → layouts, with margins → choice

No stage decides between proposals. `choice` does, by one rule: a reading wins only if every objection to it
is also an objection to each of its rivals. Leaving out what could be tiles is an objection, so such a reading
never beats one that keeps them, even if that one has a fault. Where two remain, the message names both.
"""
