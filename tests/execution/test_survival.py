"""Crashes, kills, full disks and damaged folders."""

import errno
import fcntl
import json
import os
import resource
import shutil
import signal
import sqlite3
from contextlib import closing
from pathlib import Path

import pandas as pd
import psutil
import pytest

from imbbench.execution import supervisor
from imbbench.results import files
from tests.support import fits_logged, gated, wait_until


@pytest.fixture
def restarts_by_forking(user, monkeypatch):
    """It saves each new worker its imports. With --jobs 1, no other thread is making pipes meanwhile."""
    monkeypatch.setattr(supervisor, "_can_fork", lambda: True)


@pytest.fixture(scope="module")
def finished_runs():
    return []


@pytest.fixture
def finished(user, finished_runs, tmp_path_factory):
    """The default config with its results, which are fitted once for all tests."""
    if not finished_runs:
        user.run()
        finished_runs.append(shutil.copytree(user.folder, tmp_path_factory.mktemp("run"), dirs_exist_ok=True))
    shutil.copytree(finished_runs[0], user.folder, dirs_exist_ok=True)


def is_gone(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.mark.parametrize(
    ("fault", "reason"),
    [
        ("raise", "RuntimeError: out of luck"),
        ("nan", "not finite"),
        ("kill", "signal 9"),
        ("exit", "exit status 3"),
    ],
)
def test_a_fault_costs_only_its_cell(user, restarts_by_forking, fault, reason):
    classifiers = ["tree", gated(user, fault=fault), "knn"]
    result = user.run("--jobs", 1, classifiers=classifiers, resamplers=["smote"], cv={"folds": 2}, status=1)
    assert list(user.scores()["status"]) == ["ok", "ok", "failed", "failed", "ok", "ok"]
    assert reason in user.scores()["reason"][2]
    assert "n/a" in result.stdout


def test_a_timeout_costs_only_its_cell(user, restarts_by_forking):
    user.run(
        "--timeout", 1, "--jobs", 1, classifiers=[gated(user, fault="hang"), "knn"], cv={"folds": 2}, status=1
    )
    assert list(user.scores()["reason"].fillna("")) == ["it passed the timeout of 1 s"] * 2 + [""] * 2


@pytest.mark.parametrize("then", ["time.sleep(600)", "os._exit(3)"])
def test_processes_that_a_method_starts_end_with_it(user, restarts_by_forking, then):
    source = f"""
        import os, time
        from sklearn.naive_bayes import GaussianNB

        class Forks(GaussianNB):
            def fit(self, X, y):
                if not (pid := os.fork()):
                    time.sleep(600)
                with open({str(user.folder / "fits.log")!r}, "a") as log:
                    print(pid, file=log)
                {then}
    """
    user.write("forks.py", source)
    user.run(
        "--timeout", 1, "--jobs", 1, classifiers=[{"import": "forks.Forks"}], cv={"holdout": 0.3}, status=1
    )
    assert ("timeout" if "sleep" in then else "exit status 3") in user.scores()["reason"][0]
    assert fits_logged(user)
    wait_until(lambda: all(map(is_gone, fits_logged(user))))


def test_a_worker_that_dies_once_costs_nothing(user, restarts_by_forking):
    user.run("--jobs", 1, classifiers=[gated(user, fault="die-once")])
    assert len(fits_logged(user)) == 6


def test_a_method_can_neither_spoil_shared_rows_nor_print_among_the_results(user):
    user.run(name="alone", classifiers=["knn"])
    config = user.config(classifiers=[gated(user, fault="scribble"), "knn"])
    stdout, stderr = user.start("run", config, "--jobs", "1").communicate()
    assert list(user.scores()["auc"][5:]) == list(user.scores("results/alone")["auc"])
    assert "chatter" in stderr and "chatter" not in stdout


@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGINT])
def test_a_stopped_run_goes_on_and_leaves_earlier_results_whole(user, finished, start, stop):
    earlier = user.stored()
    config = user.config(classifiers=[gated(user, free=7)], cv={"repeats": 2})
    user.write("hold", "")
    process = start("run", config, "--jobs", "1")
    wait_until(lambda: len(fits_logged(user)) > 7)
    assert "another run is using this folder" in user.refused("run", config)
    (os.kill if stop == signal.SIGKILL else os.killpg)(process.pid, stop)
    assert process.finish()[0] == (130 if stop == signal.SIGINT else -9)
    wait_until(lambda: all(map(is_gone, fits_logged(user))))
    assert user.stored() == earlier
    (user.folder / "hold").unlink()
    assert "3 fits to do, 7 reused" in user("run", config).stderr
    user("run", config, "--out", "unbroken")
    assert user.stored() == user.stored("unbroken/e")


def test_ctrl_c_saves_the_finished_fits_of_a_task_in_progress(user, start):
    keys = {"resamplers": ["ros"], "protocols": ["before-split"], "cv": {"folds": 10}}
    config = user.config(classifiers=[gated(user, free=7)], **keys)
    user.write("hold", "")
    process = start("run", config)
    wait_until(lambda: len(fits_logged(user)) > 7)
    os.killpg(process.pid, signal.SIGINT)
    assert "the same command goes on" in process.finish()[1]
    (user.folder / "hold").unlink()
    assert "3 fits to do, 7 reused" in user("run", config).stderr


def test_the_advice_after_ctrl_c_finishes_a_fresh_run(user, start):
    second = user.config(name="second")
    user("run", second)
    config = user.config(classifiers=[gated(user, free=3)])
    user.write("hold", "")
    process = start("run", config, second, "--fresh", "--jobs", "1")
    wait_until(lambda: len(fits_logged(user)) > 3)
    os.killpg(process.pid, signal.SIGINT)
    assert "the same command without --fresh" in process.finish()[1]
    (user.folder / "hold").unlink()
    printed = user("run", config, second).stderr
    assert "e: 2 fits to do, 3 reused" in printed and "second: 5 fits to do" in printed


COMPILES = """
    import time
    import numba
    from numba.extending import overload
    from sklearn.naive_bayes import GaussianNB

    def nothing():
        pass

    @overload(nothing)
    def _slowly():
        time.sleep(1.5)
        return lambda: None

    @numba.njit
    def kernel():
        nothing()

    class Model(GaussianNB):
        def fit(self, X, y):
            kernel()
            time.sleep(self.var_smoothing)
            return super().fit(X, y)
"""


def test_compiling_is_outside_the_clock_and_the_timeout(user):
    user.write("compiles.py", COMPILES)
    model = {"import": "compiles.Model", "sweep": {"var_smoothing": [1e-9, 600]}}
    user.run("--timeout", 1.4, "--jobs", 1, classifiers=[model], cv={"holdout": 0.3}, status=1)
    assert list(user.scores()["status"]) == ["ok", "failed"]
    assert pd.read_csv("results/e/timings.csv")["fit_seconds"][0] < 1


@pytest.mark.parametrize(
    ("number", "name"), [(errno.ENOLCK, "SQLITE_BUSY"), (errno.ENOSYS, "SQLITE_IOERR_LOCK")]
)
def test_a_file_system_without_locks_is_named_as_the_cause(user, monkeypatch, number, name):
    """`name` is what SQLite makes of that error."""

    def connect(*_, **__):
        error = sqlite3.OperationalError("database is locked")
        error.sqlite_errorname = name
        raise error

    def lockf(*_):
        raise OSError(number, os.strerror(number))

    monkeypatch.setattr(sqlite3, "connect", connect)
    monkeypatch.setattr(fcntl, "lockf", lockf)
    message = user.refused("run", user.config())
    assert "cannot lock files" in message and "--out" in message and "another run" not in message


def test_workers_end_with_a_killed_run_even_while_they_hold_the_interpreters_lock(user, start):
    process = start("run", user.config(classifiers=[gated(user, fault="hold-the-lock")]), "--jobs", "2")
    wait_until(lambda: len(fits_logged(user)) == 2)
    workers = list(map(psutil.Process, fits_logged(user)))
    started = [worker.cpu_times().user for worker in workers]
    wait_until(lambda: all(w.cpu_times().user > t + 0.1 for w, t in zip(workers, started, strict=True)))
    process.kill()
    wait_until(lambda: all(map(is_gone, fits_logged(user))), seconds=20)


@pytest.mark.parametrize("column", ["record", "truth", "score", "checksum"])
def test_a_changed_byte_in_the_cache_costs_one_fit(user, finished, column):
    whole = user.stored()
    with closing(sqlite3.connect("results/e/cache.sqlite")) as cache, cache:
        (value,) = cache.execute(f"SELECT {column} FROM folds WHERE fold = 2").fetchone()
        cache.execute(
            f"UPDATE folds SET {column} = ? WHERE fold = 2", (value[:-1] + bytes([value[-1] ^ 0x81]),)
        )
    stderr = user.run().stderr
    assert "1 damaged fit" in stderr and "1 fit to do, 4 reused" in stderr
    assert user.stored() == whole


def test_a_full_disk_loses_nothing(user, finished, start):
    earlier = user.stored()
    config = user.config(cv={"repeats": 30})

    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (120_000, 120_000))

    status, printed = start("run", config, prepare=limit_file_size).finish()
    assert (status, user.stored()) == (2, earlier) and "Free some space" in printed
    assert 5 < int(user("run", config).stderr.split(" reused")[0].split()[-1]) < 150


def test_the_three_files_are_replaced_together(user, finished, monkeypatch):
    moved, replace = [], Path.replace

    def die_after_one(source, target):
        if moved:
            raise KeyboardInterrupt
        moved.append(replace(source, target))

    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", die_after_one)
        user.run(classifiers=["tree"], status=130)
    assert set(user.csv("table", "results").dropna()["classifier"]) == {"tree"}
    user.run(classifiers=["tree"])
    assert {path.name for path in (user.folder / "results/e").iterdir()} == {
        "run.json",
        "scores.csv",
        "timings.csv",
        "cache.sqlite",
        "earlier",
    }


DAMAGE = {
    "run.json is cut": ("run.json", lambda data: data[:50]),
    "run.json lacks a key": ("run.json", lambda data: data.replace(b'"datasets"', b'"sets"')),
    "run.json lacks the repeats": ("run.json", lambda data: data.replace(b'"repeats"', b'"times"', 1)),
    "scores.csv is empty": ("scores.csv", lambda data: b""),
    "scores.csv is cut in a row": ("scores.csv", lambda data: data[:-20]),
    "scores.csv has a word for a number": ("scores.csv", lambda data: data.replace(b",0.", b",x.", 1)),
    "scores.csv has a negative metric": ("scores.csv", lambda data: data.replace(b",0.", b",-0.", 1)),
    "scores.csv has broken counts": ("scores.csv", lambda data: data.replace(b"]]", b"]", 1)),
    "scores.csv repeats a row": ("scores.csv", lambda data: data + data.splitlines(keepends=True)[-1]),
    "scores.csv is another run's": ("scores.csv", lambda data: data.replace(b"glass2", b"glass4")),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_damaged_results_are_refused_and_left_alone(user, finished, damage):
    name, spoil = DAMAGE[damage]
    whole = user.stored()
    (user.folder / "results/e" / name).write_bytes(spoil(whole[name]))
    spoilt = user.stored()
    for command in (["table", "results"], ["run", "e.yaml"]):
        message = user.refused(*command)
        assert name in message and "--fresh" in message
    assert user.stored() == spoilt
    if "is cut" in damage:
        user.run("--fresh")
        assert (user.stored(), user.stored("results/e/earlier/1")) == (whole, spoilt)


def test_newer_results_are_never_replaced(user, finished):
    path = user.folder / "results/e/run.json"
    path.write_text(json.dumps({"format_version": files.FORMAT_VERSION + 1}))
    newer = user.stored()
    for command in (["table", "results"], ["run", "e.yaml"], ["run", "e.yaml", "--fresh"]):
        assert "newer imbbench" in user.refused(*command)
    assert user.stored() == newer


def test_a_damaged_cache_names_its_remedy(user, finished):
    user.write("results/e/cache.sqlite", "not a database" * 100)
    assert "the cache is damaged" in user.refused("run", "e.yaml")
    assert "5 fits to do" in user.run("--fresh").stderr


def test_an_output_folder_that_is_a_file(user):
    assert "--out" in user.refused("run", user.config(), "--out", user.write("taken", ""))
