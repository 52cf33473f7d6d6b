"""Read a saved notebook, however damaged, and grade its answers in a sandbox."""
