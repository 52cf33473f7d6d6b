"""Find the answers in a notebook, however damaged, and what each needs in order to run. Nothing here runs them."""
