"""The clock that times fits. It stands still while numba compiles, which says nothing of a method's speed."""

import sys
import time
from collections.abc import Callable
from typing import Any

_compiling_seconds = 0.0


def seconds() -> float:
    return time.perf_counter() - _compiling_seconds


def stop_while_compiling(on_change: Callable[[bool], None]) -> bool:
    """`on_change` is told whether the clock runs. It returns False, and does nothing, until numba is imported."""
    if "numba" not in sys.modules:
        return False
    from numba.core import event

    class Listener(event.Listener):
        depth, since = 0, 0.0

        def on_start(self, _: Any) -> None:
            self.depth += 1
            if self.depth == 1:
                self.since = time.perf_counter()
                on_change(False)

        def on_end(self, _: Any) -> None:
            global _compiling_seconds
            self.depth -= 1
            if self.depth == 0:
                on_change(True)
                _compiling_seconds += time.perf_counter() - self.since

    # The lock is also held while machine code is loaded from numba's cache.
    event.register("numba:compiler_lock", Listener())
    return True
