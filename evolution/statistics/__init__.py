"""What the tagged texts show about content, order and grouping."""
