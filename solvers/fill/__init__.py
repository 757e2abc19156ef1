"""Engines that fill blanks."""
