"""Finding the part of a text that is worth reading: files, passages, their index, and scores across them."""
