"""A memory's dates and lifetime, and what people decided about it."""
