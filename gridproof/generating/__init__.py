"""Making seeded boards that can be solved."""
