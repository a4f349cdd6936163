"""What a benchmark's test server would refuse in a submission, and what would score badly."""
