"""From trained components to weight files, pipelines and wheels."""
