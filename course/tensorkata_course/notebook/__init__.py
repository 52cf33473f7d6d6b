"""A lesson as a notebook: render it, read a saved one, recognise the work in it, and move that onto a fresh one."""
