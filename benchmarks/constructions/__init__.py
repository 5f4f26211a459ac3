"""How often a named construction comes back, as a blind reader finds. See docs/benchmarks.md."""
