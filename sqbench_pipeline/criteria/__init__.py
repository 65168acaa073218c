"""The scoring points of a task. One file holds one kind: its fields and how it grades."""
