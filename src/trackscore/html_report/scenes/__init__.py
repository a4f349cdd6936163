"""The report's page for one class of one sequence: its timeline and its tables."""
