"""`convert --for`: results as the zip that a benchmark's test server wants."""
