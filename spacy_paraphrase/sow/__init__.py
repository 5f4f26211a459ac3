"""SOW's search for word orders."""
