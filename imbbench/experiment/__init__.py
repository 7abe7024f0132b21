"""Config → plan → execute → store."""
