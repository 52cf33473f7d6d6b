"""What the lessons that train a network share: the live curve, and the refusal of a part that is not right."""
