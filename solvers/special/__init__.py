"""Methods that know one structure. Each recognises it in the problem, and never by a puzzle's name."""
