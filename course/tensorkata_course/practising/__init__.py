"""Generated problems: drawing them, judging what is typed, and remembering what to ask again."""
