"""Solving one problem: the methods find, the ledger checks, and further questions are put to both."""
