"""What format 2 changes for items."""

STEP = """
"""
