"""What is believed before the data: which variants are likely causes, and how large their effects are."""
