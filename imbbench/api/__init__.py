"""What Python users call. The commands call it too."""
