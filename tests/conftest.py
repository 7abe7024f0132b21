import os

from imbbench.threads import ONE_THREAD

os.environ.update(ONE_THREAD)

pytest_plugins = ["tests.support"]


def pytest_collection_modifyitems(items):
    """Dask and Parquet leave threads behind, after which each worker must start afresh instead of forking."""
    items.sort(key=lambda item: item.path.name == "test_cluster.py" or item.path.parent.name == "data")
