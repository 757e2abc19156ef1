"""Reasons to believe an answer: certificates, crosschecks, exported models and a contest's checker."""
