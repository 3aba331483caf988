"""The stored items as a whole: finding, counting and deleting them."""
