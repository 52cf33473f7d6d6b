"""Run a class in a standard nbgrader course folder.

`stock.configure` and `hidden.check_hidden` are public, since class folders import them.
"""
