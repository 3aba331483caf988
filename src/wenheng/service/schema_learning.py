"""What format 2 changes for learning."""

STEP = """
"""
