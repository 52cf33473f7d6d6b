"""Show a verdict: its words, its picture, and the exception that a failed check raises."""
