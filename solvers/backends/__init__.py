"""The two back ends that solve a model, and the outer loops that they share."""
