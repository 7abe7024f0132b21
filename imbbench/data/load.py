"""Load a bundled dataset, a user's file or a folder of KEEL partitions."""

import os
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from imbbench.data.assemble import assemble
from imbbench.data.catalogue import catalogue
from imbbench.data.dataset import Dataset
from imbbench.data.options import ReadOptions
from imbbench.data.readers.arff import is_arff, read_arff
from imbbench.data.readers.bundled import read_bundled
from imbbench.data.readers.delimited import read_delimited
from imbbench.data.readers.excel import read_excel
from imbbench.data.readers.files import explained_failures
from imbbench.data.readers.parquet import read_parquet
from imbbench.data.readers.partitions import read_partitions
from imbbench.data.table import Table
from imbbench.errors import InputError, suggest

Reader = Callable[[Path, ReadOptions], Table]

_TEXT_SUFFIXES = (".csv", ".tsv", ".tab", ".txt", ".data", ".dat", ".arff")
_BINARY_READERS: dict[str, Reader] = {
    ".xlsx": read_excel,
    ".xlsm": read_excel,
    ".parquet": read_parquet,
    ".pq": read_parquet,
}
# The options that describe a file, and the readers that heed each.
_FILE_OPTIONS: dict[str, tuple[Reader, ...]] = {
    "encoding": (read_delimited, read_arff),
    "separator": (read_delimited,),
    "decimal": (read_delimited, read_excel, read_parquet),
    "header": (read_delimited, read_excel),
    "sheet": (read_excel,),
}


def load_dataset(
    name_or_path: str | os.PathLike[str], target: Any = None, positive: Any = None, **options: Any
) -> Dataset:
    """A bundled dataset, a file, or a folder of KEEL partitions. `options` are those of `ReadOptions`.

    A string that names a bundled dataset means that one; a `Path` always means a file or folder.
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
    if isinstance(name_or_path, str) and (name_or_path in catalogue() or is_bare_word):
        return load_bundled(name_or_path, settings)
    return load_partitions(path, settings) if os.path.isdir(path) else load_file(path, settings)


def load_bundled(name: str, options: ReadOptions) -> Dataset:
    entry = catalogue().get(name)
    if entry is None:
        raise InputError(f"There is no bundled dataset {name!r}. {suggest(name, catalogue())}")
    _refuse_idle_options(name, options, None)
    with explained_failures(entry.path, options.encoding):
        table = read_bundled(entry)
    return replace(assemble(name, table, options), origin=entry.origin)


def load_file(path: Path, options: ReadOptions) -> Dataset:
    unpacked = Path(path.stem) if path.suffix.lower() == ".gz" else path
    with explained_failures(path, options.encoding):
        reader = _choose_reader(path, unpacked.suffix.lower(), options)
        _refuse_idle_options(path, options, reader)
        table = reader(path, options)
    return assemble(unpacked.stem, table, options)


def load_partitions(folder: Path, options: ReadOptions) -> Dataset:
    if options.groups is not None or options.duplicates != "keep":
        raise InputError(
            f"{folder}: given partitions fix each fold's rows, so `groups` and `duplicates` cannot apply. "
            "Remove the option, or give the whole dataset as one file."
        )
    _refuse_idle_options(folder, options, read_arff)
    with explained_failures(folder, options.encoding):
        table, partitions = read_partitions(folder, options)
    return assemble(Path(os.path.abspath(folder)).name, table, options, partitions)


def _choose_reader(path: Path, suffix: str, options: ReadOptions) -> Reader:
    if path.is_dir():
        raise InputError(
            f"{path}: this is a folder. Name a file in it, or give KEEL's folds as `partitions`."
        )
    path.stat()  # a missing file is reported as that, whatever its suffix
    if suffix in _TEXT_SUFFIXES or not suffix:
        return read_arff if suffix == ".arff" or is_arff(path, options.encoding) else read_delimited
    if path.suffix.lower() in _BINARY_READERS:
        return _BINARY_READERS[suffix]
    raise InputError(
        f"{path}: this kind of file cannot be read. Save or unpack it as one of "
        f"{', '.join(_TEXT_SUFFIXES)} (each also as .gz), {', '.join(_BINARY_READERS)}."
    )


def _refuse_idle_options(source: object, options: ReadOptions, reader: Reader | None) -> None:
    for option, readers in _FILE_OPTIONS.items():
        if reader not in readers and getattr(options, option) != ReadOptions.model_fields[option].default:
            raise InputError(
                f"{source}: `{option}` does not apply to this kind of dataset. Remove the option."
            )
