"""SOW, which proposes word orders: its network, its rules and the search."""
