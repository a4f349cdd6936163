"""What labelling tools and tracking libraries write."""
