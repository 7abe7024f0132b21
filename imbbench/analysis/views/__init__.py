"""Each question is answered once, as a document of blocks."""
