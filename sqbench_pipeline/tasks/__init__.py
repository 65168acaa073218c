"""Task sets: loading them from users' files, and freezing them into a manifest."""
