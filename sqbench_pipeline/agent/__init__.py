"""What attempts a task: the tool loop, the user's own agent, and scripted baselines."""
