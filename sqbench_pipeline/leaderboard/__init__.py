"""From scored trials to rates by layer and industry, and ranks."""
