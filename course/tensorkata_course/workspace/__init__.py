"""A learner's own folder: their copies of the lessons, their progress and their backups."""
