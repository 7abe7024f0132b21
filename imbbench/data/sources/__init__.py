"""Datasets that are not a user's file: the catalogue, OpenML, KEEL partitions and synthetic data."""
