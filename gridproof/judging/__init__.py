"""A contest's tools: judge an answer, run a program on tests, and package a problem."""
