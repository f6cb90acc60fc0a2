"""The readers, their tokenizer and the pipeline: exactly the code that a checkpoint carries."""
