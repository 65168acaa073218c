"""Planning a run and carrying out its missing trials."""
