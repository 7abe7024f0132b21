"""Judges a paper by stored results. It works out numbers and verdicts, and `views.papers` puts them in words."""
