"""Searches that prove a plan the cheapest, whatever the moves."""
