"""The import page: files in, a locus of the workspace out."""
