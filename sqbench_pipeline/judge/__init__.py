"""A model that marks rubric points, and the checks on what it says."""
