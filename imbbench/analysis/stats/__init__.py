"""Means, intervals and tests from stored scores. `views` puts them in words."""
