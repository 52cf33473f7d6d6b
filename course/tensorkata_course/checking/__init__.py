"""`check`, `hint` and `solution`, and the cards that they show."""
