"""The instructor's side of a class on JupyterHub. The students' is `tensorkata_course.hub`."""
