"""Documents and tables, as users save them, become records."""
