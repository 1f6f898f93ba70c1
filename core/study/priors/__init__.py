"""Priors learned across loci: one module a method, over one pool of sufficient statistics."""
