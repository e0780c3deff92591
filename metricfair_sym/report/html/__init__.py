"""Self-contained pages: one module and one template for each, and the parts that they share."""
