"""Whether two traits share a causal variant: one module a method, and one verdict over them all."""
