"""Seeds: a method's own random generator, and its members' seeds."""

from typing import Any

import numpy as np
from sklearn.utils import check_random_state


def own_generator(random_state: Any) -> np.random.RandomState:
    """As `check_random_state`, but None gives a fresh generator and not NumPy's global one."""
    return np.random.RandomState() if random_state is None else check_random_state(random_state)
