"""What format 2 changes for push."""

STEP = """
"""
