"""Lessons as they are written: cells, prose and exercises, from a folder or from a handout."""
