"""What a run leaves behind: its folder, its record, and the checkpoints that it can resume from."""
