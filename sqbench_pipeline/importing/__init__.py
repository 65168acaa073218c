"""Reading other harnesses' results as evaluations."""
