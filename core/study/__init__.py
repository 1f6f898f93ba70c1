"""Many loci at once."""
