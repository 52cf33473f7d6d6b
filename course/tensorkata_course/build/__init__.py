"""Turn lesson folders into notebooks, and prove that neither has gone stale."""
