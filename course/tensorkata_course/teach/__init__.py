"""Run a class in a standard nbgrader course folder.

`stock.configure`, `hidden.check_hidden` and `desk.desk` are public, since class folders import them.
"""
