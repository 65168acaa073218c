"""The questions that wait for a person, and what becomes of their decisions."""
