"""OSPA and its kin: errors measured as distances between sets."""
