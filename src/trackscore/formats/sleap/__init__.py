"""SLEAP's projects."""
