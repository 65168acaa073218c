"""The parts of the overview. Each turns the facts into markup, or into nothing."""
