"""`explain`, and the errors that it knows."""
