"""Moved to `imbbench.results.record`."""

from imbbench.results.record import SplitKind, StoredDataset, StoredMethod, StoredRun

__all__ = ["SplitKind", "StoredDataset", "StoredMethod", "StoredRun"]
