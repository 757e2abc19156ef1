"""Reading what people write, and writing files. The readers are lenient, so no proof depends on them."""
