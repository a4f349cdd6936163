"""Headings, sentences and tables, and how each output format lays them out."""
