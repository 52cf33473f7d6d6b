"""A student's side of a class on JupyterHub. The instructor's is `teach.hub`."""
