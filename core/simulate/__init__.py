"""Loci with a known answer, for lessons and the sandbox."""
