import gc
import os

from imbbench.threads import ONE_THREAD

os.environ.update(ONE_THREAD)

pytest_plugins = ["tests.support"]

# The libraries and the collected tests are millions of lasting objects, which each collection would walk again.
gc.set_threshold(100_000)


def pytest_collection_finish():
    gc.freeze()
