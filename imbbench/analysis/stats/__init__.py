"""Numbers in, numbers out. Nothing here words a finding."""
