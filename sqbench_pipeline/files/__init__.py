"""Readers for the files that users write, each with errors that name the file and place."""
