"""The course as a static site: pages by Sphinx, and notebooks that run in JupyterLite."""
