"""`python -m trackscore`."""

from trackscore.cli.main import main

if __name__ == "__main__":
    main()
