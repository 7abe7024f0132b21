"""A real scheduler and real workers, on 127.0.0.1."""

import json
import os
import signal
import socket
import subprocess
import sys
from contextlib import ExitStack, suppress
from importlib import metadata

import psutil
import pytest

from imbbench.execution import cluster, fingerprint
from tests.support import fits_logged, gated, wait_until


class Cluster:
    """In a folder of its own, so that the workers cannot see the user's files."""

    def __init__(self, folder, stack):
        self._folder, self._stack = folder, stack
        self.scheduler = self._dask("scheduler", "--port", "0")
        file = folder / "scheduler.json"
        wait_until(lambda: file.exists() and file.read_text().rstrip().endswith("}"))
        self.flags = ["--scheduler", json.loads(file.read_text())["address"]]

    def worker(self, *flags):
        return self._dask("worker", "--nthreads", "1", *flags)

    def _dask(self, *arguments):
        command = [sys.executable, "-m", "dask", *arguments, "--host", "127.0.0.1", "--no-dashboard"]
        command += ["--dashboard-address", "127.0.0.1:0", "--scheduler-file", "scheduler.json"]
        process = self._stack.enter_context(
            subprocess.Popen(command, cwd=self._folder, stderr=subprocess.DEVNULL, start_new_session=True)
        )
        self._stack.callback(kill_group, process.pid)
        return process


def kill_group(pid):
    with suppress(ProcessLookupError):
        os.killpg(pid, signal.SIGKILL)


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    """Its one worker is under a nanny, which is Dask's default, so it may not use `multiprocessing`."""
    with ExitStack() as stack:
        started = Cluster(tmp_path_factory.mktemp("cluster"), stack)
        started.nanny = started.worker("--nanny")
        yield started


def test_a_killed_worker_changes_no_score_and_a_killed_scheduler_ends_the_run(user, start, tmp_path_factory):
    keys = {"resamplers": ["none", "smote"], "protocols": ["in-fold", "before-split"], "cv": {"repeats": 2}}
    config = user.config(
        datasets=["glass2", user.gaussians()], classifiers=[gated(user, free=6), "knn"], **keys
    )
    user.write("hold", "")
    with ExitStack() as stack:
        own = Cluster(tmp_path_factory.mktemp("cluster"), stack)
        workers = [own.worker("--no-nanny") for _ in range(2)]
        client = start("run", config, *own.flags)
        wait_until(lambda: len(fits_logged(user)) >= 8 or not client.is_alive())
        assert {psutil.Process(pid).ppid() for pid in fits_logged(user)} == {worker.pid for worker in workers}
        workers[0].kill()
        (user.folder / "hold").unlink()
        assert client.finish()[0] == 0
        user("run", config, "--out", "local")
        assert user.stored()["scores.csv"] == user.stored("local/e")["scores.csv"]

        user.write("hold", "")
        before = len(fits_logged(user))
        client = start("run", config, "--fresh", *own.flags)
        wait_until(lambda: len(fits_logged(user)) > before or not client.is_alive())
        own.scheduler.kill()
        status, printed = client.finish()
        assert status == 2 and "stopped answering" in printed


def test_a_crash_or_a_timeout_costs_only_its_cell_and_leaves_no_process(user, start, shared):
    classifiers = [gated(user, "crashes", fault="kill"), gated(user, "hangs", fault="hang"), "knn"]
    config = user.config(classifiers=classifiers, cv={"holdout": 0.3})
    assert start("run", config, *shared.flags, "--timeout", "1").finish()[0] == 1
    crashed, hung, fine = user.scores()["reason"].fillna("")
    assert "signal 9" in crashed and "timeout" in hung and not fine
    assert not any(map(psutil.pid_exists, fits_logged(user)))
    descendants = psutil.Process(shared.nanny.pid).children(recursive=True)
    assert not [each for each in descendants if each.ppid() != shared.nanny.pid]


def test_ctrl_c_saves_the_finished_fits_of_a_task_in_progress(user, start, shared):
    config = user.config(classifiers=[gated(user, free=3)], resamplers=["ros"], protocols=["before-split"])
    user.write("hold", "")
    client = start("run", config, *shared.flags)
    wait_until(lambda: len(fits_logged(user)) > 3 or not client.is_alive())
    os.killpg(client.pid, signal.SIGINT)
    assert client.finish()[0] == 130
    (user.folder / "hold").unlink()
    assert "2 fits to do, 3 reused" in user("run", config).stderr


@pytest.mark.parametrize("library", ["scikit-learn", "lightgbm"])
def test_mismatched_versions_are_refused(user, start, shared, library):
    user.write(f"site/{library.replace('-', '_')}-0.1.dist-info/METADATA", f"Name: {library}\nVersion: 0.1\n")

    def with_another_version():
        sys.path.insert(0, str(user.folder / "site"))
        fingerprint.versions.cache_clear()

    config = user.config(classifiers=[{"import": "lightgbm.LGBMClassifier"}])
    status, printed = start("run", config, *shared.flags, prepare=with_another_version).finish()
    assert status == 2 and f"has {library} {metadata.version(library)}, but this machine has 0.1" in printed


def test_an_unreachable_scheduler(user, monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.3)
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{silent.getsockname()[1]}"
        assert "no Dask scheduler answers" in user.refused("run", user.config(), "--scheduler", address)
