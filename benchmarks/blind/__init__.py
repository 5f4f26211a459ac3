"""Quality as a blind reader finds it. docs/benchmarks.md has the rubric and the steps."""
