"""What users keep and fetch: loci, meetings, studies, public sources, the atlas, and search over them."""
