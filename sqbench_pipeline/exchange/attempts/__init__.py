"""Attempt records: one line of metadata per request, with no prompts or answers."""
