"""Checks that a task is sound, made by playing it through the real loop and graders."""
