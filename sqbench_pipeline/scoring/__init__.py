"""From a stored trial to its completion, penalty and pass."""
