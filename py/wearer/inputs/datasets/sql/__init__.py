"""What `query` adds to SQLite: more functions, and checks for figures that would be silently wrong."""
