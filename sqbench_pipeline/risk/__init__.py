"""The ten risk dimensions and the detectors that confirm them."""
