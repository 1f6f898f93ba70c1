"""What was read: a locus, its LD, its region and genes, and the findings about them."""
