"""Training rows that no person labelled: a model's questions on your documents, and templated forms."""
