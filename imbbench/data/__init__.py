"""Datasets: the bundled catalogue, readers for users' files, and checks on what was read."""
