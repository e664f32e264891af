"""Names for NumPy's arrays. Their shapes are given where they are used."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Integers = NDArray[np.int64]
Floats = NDArray[np.float64]
Scores = NDArray[Any]  # Whole numbers where a game's are whole.
