"""Accuracy of `crokicam replay` on rendered carrom boards that the product has never seen."""

from benchmarks import carrom_boards
from benchmarks.replays import main

if __name__ == "__main__":
    main(carrom_boards, __doc__)
