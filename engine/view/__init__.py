"""What a seat may know, and the worlds that fit it."""
