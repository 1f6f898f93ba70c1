"""Data from elsewhere, fetched only on request: published loci, and public services."""
