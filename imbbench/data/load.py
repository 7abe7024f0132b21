"""Load a bundled dataset, a user's file or DataFrame, a folder of KEEL partitions or a dataset on OpenML."""

import os
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from pydantic import ValidationError

from imbbench.data.assemble import add_test_file, assemble
from imbbench.data.dataset import Dataset, are_before
from imbbench.data.io.files import explained_failures, plain_name
from imbbench.data.io.frames import frame_as_file
from imbbench.data.io.reader import ARFF, read_table, refuse_idle_options, set_aside_unnamed
from imbbench.data.options import ReadOptions
from imbbench.data.parsing.table import Table
from imbbench.data.safeguards import make_leak_free
from imbbench.data.sources.catalogue import Entry, catalogue
from imbbench.data.sources.openml import read_openml
from imbbench.data.sources.packaged import read_bundled, read_packaged, with_usual_options
from imbbench.data.sources.partitions import holds_fold_files, read_partitions
from imbbench.errors import InputError, suggest
from imbbench.terms import counted

InMemory: TypeAlias = pd.DataFrame | tuple[Any, Any]
"""A DataFrame with its labels, or a pair of features and labels."""


def load_dataset(
    name_or_path: str | os.PathLike[str] | InMemory,
    target: Any = None,
    positive: Any = None,
    *,
    test: str | os.PathLike[str] | InMemory | None = None,
    **options: Any,
) -> Dataset:
    """Read a dataset as `imbbench run` does.

    Parameters
    ----------
    name_or_path : str, path, DataFrame or (X, y)
        A bundled dataset, a file, a folder of KEEL partitions, or rows in memory, which give what their CSV file
        gives. A `Path` always means a file or folder. A string that names a bundled dataset means that one, but
        an everyday name from outside the suite `all`, such as "wine", gives way to your own file.
    target : str, optional
        The column that holds the labels. By default it is the last.
    positive : label or list of labels, optional
        The positive class. By default it is the minority.
    test : path, DataFrame or (X, y), optional
        Rows that become the test rows of the one split.
    **options
        The other options of a dataset, such as `drop`, `groups`, `time` and `missing`.

    Returns
    -------
    Dataset
        The features `X`, the labels `y`, the `classes`, and the `notes` on what was skipped or decided.

    Raises
    ------
    InputError
        If the data cannot be read. The message gives the place, the cause and the remedy.
    """
    for key in options.keys() - ReadOptions.model_fields.keys():
        raise InputError(f"There is no option `{key}`. {suggest(key, ReadOptions.model_fields)}")
    try:
        settings = ReadOptions(target=target, positive=positive, **options)
    except ValidationError as error:
        place, fault = error.errors()[0]["loc"], error.errors()[0]["msg"].removeprefix("Value error, ")
        raise InputError(f"Option `{place[0]}`: {fault}." if place else f"{fault}.") from None
    if isinstance(test, str | os.PathLike):
        test = Path(os.path.expanduser(test))
    if not isinstance(name_or_path, str | os.PathLike):
        return load_frame("data", name_or_path, settings, test)
    path = Path(os.path.expanduser(name_or_path))
    is_bare_word = name_or_path == path.stem and not os.path.exists(path)
    entry = catalogue().get(name_or_path) if isinstance(name_or_path, str) else None
    is_bundled = not gives_way(entry, entry.name) if entry else is_bare_word
    if not is_bundled and not os.path.isdir(path):
        return load_file(path, settings, test)
    if test is not None:
        raise InputError(f"{name_or_path}: `test` goes only with a training file. Name one, or remove it.")
    return load_bundled(str(name_or_path), settings) if is_bundled else load_partitions(path, settings)


def gives_way(entry: Entry, name: str) -> bool:
    """Whether `name` means the user's own data. The sets outside `all` have everyday names, such as `wine`."""
    is_own_data = holds_fold_files(Path(name)) if os.path.isdir(name) else os.path.exists(name)
    return not entry.is_in_all and is_own_data


def load_bundled(name: str, options: ReadOptions) -> Dataset:
    entry = catalogue().get(name)
    if entry is None:
        raise InputError(f"There is no bundled dataset {name!r}. {suggest(name, catalogue())}")
    refuse_idle_options(name, options)
    options = with_usual_options(entry, options)
    with explained_failures(entry.path, options.encoding):
        table = read_packaged(entry) if entry.needs_extra else read_bundled(entry)
    return make_leak_free(replace(assemble(name, table, options), origin=entry.origin), options)


def load_openml(name: str, data_id: int, options: ReadOptions) -> Dataset:
    refuse_idle_options(name, options)
    return make_leak_free(assemble(name, read_openml(data_id, options), options), options)


def load_file(path: Path, options: ReadOptions, test: Path | InMemory | None = None) -> Dataset:
    if isinstance(test, Path) and path.exists() and test.exists() and path.samefile(test):
        raise InputError(f"{test}: the test file is the training file. Name another, or remove `test`.")
    return _load_table(plain_name(path).stem, read_table(path, options), options, test)


def load_frame(
    name: str, data: InMemory, options: ReadOptions, test: Path | InMemory | None = None
) -> Dataset:
    refuse_idle_options(name, options.model_copy(update={"decimal": None}))
    table = set_aside_unnamed(_in_memory(name, data))
    table.decimal = options.decimal
    return _load_table(name, table, options, test)


def _in_memory(source: str, data: InMemory) -> Table:
    if isinstance(data, pd.DataFrame):
        return frame_as_file(data, source)
    if not (isinstance(data, tuple) and len(data) == 2):
        raise InputError(f"{source}: give a name, a path, a DataFrame or (X, y), not {type(data).__name__}.")
    X, y = data
    X = X.toarray() if hasattr(X, "toarray") else X if hasattr(X, "shape") else np.array(X, dtype=object)
    if np.ndim(X) != 2 or np.shape(y) not in ((len(X),), (len(X), 1)):
        raise InputError(f"{source}: X has the shape {np.shape(X)} and y {np.shape(y)}. Label each row.")
    if not isinstance(X, pd.DataFrame):
        X = pd.DataFrame(X).infer_objects().rename(columns=lambda at: f"x{at + 1}")
    # The labels go by position, as in scikit-learn, whatever the two indexes say.
    labels = pd.DataFrame(y).iloc[:, 0].set_axis(X.index)
    table = frame_as_file(pd.concat([X, labels.rename(labels.name or "class")], axis=1), source)
    table.target = table.cells.columns[-1]
    return table


def _load_table(name: str, table: Table, options: ReadOptions, test: Path | InMemory | None) -> Dataset:
    if test is not None and (options.groups is not None or options.duplicates in ("drop", "group")):
        raise InputError(
            f"{table.source}: a test file fixes which rows are tested, so `groups` and `duplicates` cannot apply. "
            "Remove the option, or give all the rows as one file."
        )
    dataset = assemble(name, table, options)
    if test is not None:
        rows = test if isinstance(test, Path) else _in_memory("The test rows", test)
        dataset = _without_gap(add_test_file(dataset, table, rows, options), table.source, options)
    return make_leak_free(dataset, options)


def _without_gap(dataset: Dataset, source: str, options: ReadOptions) -> Dataset:
    """The rows go as the files are read, so that `fit` gives the model that was tested."""
    if not dataset.gap or dataset.times is None or dataset.partitions is None:
        return dataset
    (train, test), kept = dataset.partitions[0], np.full(len(dataset.y), True)
    kept[train] = are_before(dataset.times[train], dataset.times[test], dataset.gap)
    within = f"within the `gap` of {options.gap} before the first test row"
    if lost := set(dataset.y[train]) - set(dataset.y[train[kept[train]]]):
        label = dataset.classes[max(lost)]
        raise InputError(f"{source}: every row of the class '{label}' lies {within}. Shorten the gap.")
    note = f"Left out {counted(int((~kept).sum()), 'training row')} {within}."
    return dataset if kept.all() else dataset.take(kept).noting(note)


def load_partitions(folder: Path, options: ReadOptions) -> Dataset:
    if options.groups is not None or options.duplicates in ("drop", "group") or options.time is not None:
        raise InputError(
            f"{folder}: given partitions fix each fold's rows, so `time`, `groups` and `duplicates` cannot "
            "apply. Remove the option, or give the whole dataset as one file."
        )
    refuse_idle_options(folder, options, ARFF.options)
    with explained_failures(folder, options.encoding):
        table, partitions = read_partitions(folder, options)
    return make_leak_free(assemble(Path(os.path.abspath(folder)).name, table, options, partitions), options)
