"""Finding the part of a text that is worth reading."""
