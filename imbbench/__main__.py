from imbbench.cli import entry_point

entry_point()
