"""Users' files in, records out."""
