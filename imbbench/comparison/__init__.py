"""Plans `imbbench compare`: the config for a file, its splits, its time budget and its folder."""
