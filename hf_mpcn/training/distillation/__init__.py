"""Learning from another model: its logits for the training rows, and the loss that uses them."""
