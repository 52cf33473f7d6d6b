"""Grade saved notebooks, however damaged, in a sandbox."""
