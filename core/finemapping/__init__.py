"""Which variants are causal: one module a method, over one Bayes factor and one credible-set builder."""
