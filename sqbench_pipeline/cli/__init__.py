"""The sqbench command. One module holds one command."""
