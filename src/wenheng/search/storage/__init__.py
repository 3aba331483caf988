"""The index on disk: segments that never change, behind one catalog."""
