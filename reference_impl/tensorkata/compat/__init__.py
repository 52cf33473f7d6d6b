"""What exists only to match PyTorch, to keep old names working, or to be fast."""
