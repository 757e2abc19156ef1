"""The measurements behind docs/figures.md. Run them with scripts/bench, on a quiet machine."""
