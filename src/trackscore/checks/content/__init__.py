"""Faults in what the rows hold: their classes, their shapes and their ids."""
