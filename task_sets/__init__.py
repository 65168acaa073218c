"""The shipped task sets."""
