"""Live pictures of layouts, views, broadcasts, scans and backward passes. `explore.py` is their public face."""
