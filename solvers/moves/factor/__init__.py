"""Plans for any moves, as products in their group."""
