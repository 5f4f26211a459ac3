"""REAP, which writes a rewrite of a sentence: its networks, codecs and decoders."""
