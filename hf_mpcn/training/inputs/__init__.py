"""What a run trains on: rows are split, augmented, cut into labelled windows, and cropped."""
