"""Planning a job for each tracker and sequence, running the jobs, and adding their counts."""
