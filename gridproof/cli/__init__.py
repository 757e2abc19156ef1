"""The command line. A command parses its options, calls its verb in `gridproof.api`, and prints."""
