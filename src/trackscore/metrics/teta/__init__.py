"""TETA (Li et al. 2022), which groups predictions by where they are and not by their labels."""
