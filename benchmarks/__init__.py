"""Speed and accuracy measurements. Run each from the repository's root, as `python -m benchmarks.NAME`."""

import os

# As the command line does, and before numpy loads: an idle BLAS thread spins, and would count as processor time.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
