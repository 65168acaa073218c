"""A batch as a static site that opens from disk, and as one page to send on."""
