"""Small things that several lessons share: case generators, judges, and toys that notebooks import."""
