"""The class's record, and all that is worked out from it: whose each file is, which counts, and how late it is."""
