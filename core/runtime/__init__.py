"""What knows nothing of genetics: jobs, and the cache on disk."""
