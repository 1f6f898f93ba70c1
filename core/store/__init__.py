"""What is kept on disk for the user: loci as folders, and the workspace that holds them."""
