"""Which of the user's images, or which moment of their video, belongs to a frame."""
