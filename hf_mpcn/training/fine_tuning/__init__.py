"""What makes fine-tuning safe: rehearsal of what the base model knew, and a blend with its weights."""
