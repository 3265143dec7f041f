"""`python -m crokicam` is the `crokicam` command."""

from crokicam.cli import main

if __name__ == "__main__":
    main()
