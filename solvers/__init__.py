"""How answers are found. Nothing found here is believed until `gridproof.verify` has checked it."""
