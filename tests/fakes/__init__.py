"""Stand-ins that tests run on loopback. None of them is a model."""
