"""`python -m trackscore`."""

from trackscore.cli.launch import launch

if __name__ == "__main__":
    launch()
