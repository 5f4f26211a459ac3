"""Constituent trees for SOW, which come from a dependency parse or from benepar."""
