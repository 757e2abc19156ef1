"""Hand a model over: as a file, or as an object to which constraints can be added."""
