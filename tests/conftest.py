import os

from imbbench.threads import ONE_THREAD

os.environ.update(ONE_THREAD)

pytest_plugins = ["tests.support"]
