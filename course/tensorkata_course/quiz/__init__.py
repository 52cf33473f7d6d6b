"""Quizzes of generated problems, for an instructor: sheets to print, a question bank for Moodle, or JSON."""
