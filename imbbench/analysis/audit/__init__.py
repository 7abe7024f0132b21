"""Published numbers and claims, beside what the stored results show."""
