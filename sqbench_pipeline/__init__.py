"""Run a fixed task set once per model, grade it, deduct for risks, rank and gate."""

__version__ = "0.2.0"
