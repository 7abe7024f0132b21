"""Finds ids, copies, giveaways and difficulty in a dataset."""
