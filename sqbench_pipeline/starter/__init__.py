"""What `sqbench init` writes."""
