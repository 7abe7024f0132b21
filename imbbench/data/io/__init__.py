"""One reader for each file format. Each gives a `Table`, and leaves the cells' meaning to `assemble`."""
