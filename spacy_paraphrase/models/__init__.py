"""Torch modules, their Thinc architectures, weight files and the decoders."""
