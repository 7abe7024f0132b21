"""Splits, seeds, metrics and thresholds, and the changes that `vary` makes to training rows."""
