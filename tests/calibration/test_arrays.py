import numpy as np
import pytest

from calibration.arrays import median, quantile


@pytest.mark.parametrize("count", [1, 2, 7, 10])
def test_quantiles_equal_those_of_numpy(count):
    levels = np.random.default_rng(count).integers(0, 256, (count, 3), np.uint8)
    assert median(levels) == pytest.approx(np.median(levels, axis=0))
    for share in (0, 0.4, 0.6, 1):
        assert quantile(levels[:, 0], share) == pytest.approx(np.quantile(levels[:, 0], share))
