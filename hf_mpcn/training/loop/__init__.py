"""What the Trainer calls while it runs: the optimiser, callbacks, the metric, and batches spread over cores."""
