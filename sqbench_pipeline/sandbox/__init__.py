"""Where model-written code runs: a private workspace inside bubblewrap."""
