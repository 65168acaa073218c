"""The user's own agent as the thing under test: a command, a callable or an HTTP endpoint."""
