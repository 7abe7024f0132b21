"""Sizes past which a dataset is refused rather than left to exhaust the machine."""

MAX_BYTES = 2**30
"""A file's size, unpacked."""
MAX_CELLS = 250_000_000
"""Rows × columns, as read and again after one-hot encoding: 2 GB of floats."""
MAX_WIDTH = 25_000
"""Columns, as read and again after one-hot encoding."""
