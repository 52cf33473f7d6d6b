"""Run a class in a standard nbgrader course folder.

Class folders name `stock.configure` and `hidden.check_hidden`, so those two keep their places for ever.
"""
