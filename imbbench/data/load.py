"""Load a bundled dataset, a user's file, a folder of KEEL partitions or a dataset on OpenML."""

import os
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from imbbench.data.assemble import assemble
from imbbench.data.dataset import Dataset
from imbbench.data.given_split import add_test_file
from imbbench.data.io.arff import read_arff
from imbbench.data.io.delimited import read_delimited
from imbbench.data.io.excel import read_excel
from imbbench.data.io.files import explained_failures
from imbbench.data.io.formats import Format, find_format
from imbbench.data.io.libsvm import read_libsvm
from imbbench.data.io.packing import plain_name
from imbbench.data.io.parquet import read_parquet
from imbbench.data.options import ReadOptions
from imbbench.data.safeguards import make_leak_free
from imbbench.data.sources.bundled import read_bundled
from imbbench.data.sources.catalogue import Entry, catalogue
from imbbench.data.sources.openml import read_openml
from imbbench.data.sources.packaged import read_packaged
from imbbench.data.sources.partitions import holds_fold_files, read_partitions
from imbbench.data.table import Table, select_columns
from imbbench.errors import InputError, suggest

_READERS: dict[Format, Callable[[Path, ReadOptions], Table]] = {
    "delimited": read_delimited,
    "arff": read_arff,
    "libsvm": read_libsvm,
    "excel": read_excel,
    "parquet": read_parquet,
}
# The options that describe a file, and the formats that heed each.
_FILE_OPTIONS: dict[str, tuple[Format, ...]] = {
    "encoding": ("delimited", "arff"),
    "separator": ("delimited",),
    "decimal": ("delimited", "excel", "parquet"),
    "header": ("delimited", "excel"),
    "sheet": ("excel",),
}


def load_dataset(
    name_or_path: str | os.PathLike[str],
    target: Any = None,
    positive: Any = None,
    *,
    test: str | os.PathLike[str] | None = None,
    **options: Any,
) -> Dataset:
    """A bundled dataset, a file, or a folder of KEEL partitions. `options` are those of `ReadOptions`.

    A string that names a bundled dataset means that one, and a `Path` always means a file or folder. The
    names of the suites `multi-class` and `applied`, such as "wine", give way to a file or folder of partitions.
    `test` is a second file, whose rows become the test rows of the one split.
    """
    for key in options.keys() - ReadOptions.model_fields.keys():
        raise InputError(f"There is no option `{key}`. {suggest(key, ReadOptions.model_fields)}")
    try:
        settings = ReadOptions(target=target, positive=positive, **options)
    except ValidationError as error:
        first = error.errors()[0]
        raise InputError(
            f"Option `{first['loc'][0]}`: {first['msg'].removeprefix('Value error, ')}."
        ) from None
    path = Path(os.path.expanduser(name_or_path))
    is_bare_word = name_or_path == path.stem and not os.path.exists(path)
    entry = catalogue().get(name_or_path) if isinstance(name_or_path, str) else None
    is_bundled = not gives_way(entry, entry.name) if entry else is_bare_word
    if not is_bundled and not os.path.isdir(path):
        return load_file(path, settings, None if test is None else Path(os.path.expanduser(test)))
    if test is not None:
        raise InputError(
            f"{name_or_path}: `test` goes only with a training file. Name one, or remove `test`."
        )
    return load_bundled(str(name_or_path), settings) if is_bundled else load_partitions(path, settings)


def gives_way(entry: Entry, name: str) -> bool:
    """Whether `name` means the user's own data. The sets outside `all` have everyday names, such as `wine`."""
    is_own_data = holds_fold_files(Path(name)) if os.path.isdir(name) else os.path.exists(name)
    return not entry.is_in_all and is_own_data


def load_bundled(name: str, options: ReadOptions) -> Dataset:
    entry = catalogue().get(name)
    if entry is None:
        raise InputError(f"There is no bundled dataset {name!r}. {suggest(name, catalogue())}")
    _refuse_idle_options(name, options, None)
    with explained_failures(entry.path, options.encoding):
        table = read_packaged(entry) if entry.needs_extra else read_bundled(entry)
    return _finish(replace(assemble(name, table, options), origin=entry.origin), options)


def load_openml(name: str, data_id: int, options: ReadOptions) -> Dataset:
    _refuse_idle_options(name, options, None)
    return _finish(assemble(name, read_openml(data_id, options), options), options)


def load_file(path: Path, options: ReadOptions, test: Path | None = None) -> Dataset:
    if test is not None:
        _check_test_file(path, test, options)
    with explained_failures(path, options.encoding):
        kind = find_format(path, options.encoding)
        _refuse_idle_options(path, options, kind)
        table = _READERS[kind](path, options)
    dataset = assemble(plain_name(path).stem, table, options)
    return _finish(dataset if test is None else add_test_file(dataset, table, test, options), options)


def load_partitions(folder: Path, options: ReadOptions) -> Dataset:
    if options.groups is not None or options.duplicates in ("drop", "group") or options.time is not None:
        raise InputError(
            f"{folder}: given partitions fix each fold's rows, so `time`, `groups` and `duplicates` cannot "
            "apply. Remove the option, or give the whole dataset as one file."
        )
    _refuse_idle_options(folder, options, "arff")
    with explained_failures(folder, options.encoding):
        table, partitions = read_partitions(folder, options)
    return _finish(assemble(Path(os.path.abspath(folder)).name, table, options, partitions), options)


def _finish(dataset: Dataset, options: ReadOptions) -> Dataset:
    """The safeguards get the options with the features' exact names."""
    names = dataset.schema.names
    exact = {key: tuple(select_columns(names, getattr(options, key))) for key in ("keep", "nominal")}
    return make_leak_free(dataset, options.model_copy(update=exact))


def _check_test_file(path: Path, test: Path, options: ReadOptions) -> None:
    if options.groups is not None or options.duplicates in ("drop", "group"):
        raise InputError(
            f"{path}: a test file fixes which rows are tested, so `groups` and `duplicates` cannot apply. "
            "Remove the option, or give all the rows as one file."
        )
    if path.exists() and test.exists() and path.samefile(test):
        raise InputError(f"{test}: the test file is the training file. Name another, or remove `test`.")


def _refuse_idle_options(source: object, options: ReadOptions, kind: Format | None) -> None:
    for option, formats in _FILE_OPTIONS.items():
        if kind not in formats and getattr(options, option) != ReadOptions.model_fields[option].default:
            raise InputError(
                f"{source}: `{option}` does not apply to this kind of dataset. Remove the option."
            )
