"""Engines that find plans of moves."""
