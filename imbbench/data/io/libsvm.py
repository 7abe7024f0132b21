"""LIBSVM's rows of `label index:value`, read by scikit-learn."""

import codecs
import io
from pathlib import Path

import pandas as pd

from imbbench.data import limits
from imbbench.data.io.files import count_lines
from imbbench.data.io.packing import open_bytes
from imbbench.data.options import ReadOptions
from imbbench.data.table import Table
from imbbench.errors import InputError

FEATURE_PREFIX = "feature "
_LABEL = "label"


def read_libsvm(path: Path, options: ReadOptions) -> Table:
    """Each column is named after its index in the file, whether those start at 0 or at 1."""
    # Imported here to keep scikit-learn out of every other load.
    from sklearn.datasets import load_svmlight_file

    count_lines(path, options.encoding)
    with open_bytes(path) as file:
        content = file.read().removeprefix(codecs.BOM_UTF8)
    try:
        X, y = load_svmlight_file(io.BytesIO(b"\n".join(content.splitlines())), zero_based=True)
    except (ValueError, OverflowError) as error:
        raise InputError(
            f"{path}: this looks like LIBSVM, but a line does not follow it ({error}). Each line is one "
            "numeric label, then index:value pairs in rising order."
        ) from None
    first = 0 if (X.indices == 0).any() else 1
    limits.check_shape(path, X.shape[0], X.shape[1] - first)
    names = [f"{FEATURE_PREFIX}{index}" for index in range(first, X.shape[1])]
    cells = pd.DataFrame(X[:, first:].toarray(), columns=names, index=range(1, len(y) + 1), copy=False)
    return Table(str(path), cells.assign(**{_LABEL: y}), target=_LABEL)
