"""Accuracy on rendered carrom boards that the product has never seen, by kind of variation."""

from benchmarks import carrom_variations
from benchmarks.unseen import main

if __name__ == "__main__":
    main("carrom", carrom_variations, __doc__)
