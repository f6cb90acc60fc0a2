"""What a run is asked to do: its flags, its recipe and the model that it starts from."""
