"""The compiled pass that cuts a chunk of texts into pieces."""
