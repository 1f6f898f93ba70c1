"""What the data say before any prior on the variants: their errors, and the one Bayes factor."""
