"""LIBSVM's rows of `label index:value`, read by scikit-learn."""

import io
from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from imbbench.data import limits
from imbbench.data.io.files import text_blocks
from imbbench.data.io.request import Request
from imbbench.data.parsing.table import Table
from imbbench.errors import InputError

_PREFIX = "feature "
_LABEL = "label"


def read_libsvm(path: Path, request: Request) -> Iterator[Table]:
    """Each column is named after its index in the file, whether those start at 0 or at 1."""
    # Imported here to keep scikit-learn out of every other load.
    from sklearn.datasets import load_svmlight_file

    content = "".join(text_blocks(path, request.options.encoding, 2**20)).encode()
    try:
        X, y = load_svmlight_file(io.BytesIO(b"\n".join(content.splitlines())), zero_based=True)
    except (ValueError, OverflowError) as error:
        raise InputError(
            f"{path}: this looks like LIBSVM, but a line does not follow it ({error}). Each line is one "
            "numeric label, then index:value pairs in rising order."
        ) from None
    first = 0 if (X.indices == 0).any() else 1
    limits.check_shape(path, X.shape[0], X.shape[1] - first)
    names = [f"{_PREFIX}{index}" for index in range(first, X.shape[1])]
    cells = pd.DataFrame(X[:, first:].toarray(), columns=names, index=range(1, len(y) + 1), copy=False)
    if request.schema:
        # The format leaves zeros out, so a few rows may never mention the last features.
        known = [name for name in request.schema.names if name.startswith(_PREFIX)]
        cells = cells.reindex(columns=cells.columns.union(known), fill_value=0.0)
    yield Table(str(path), cells.assign(**{_LABEL: y}), target=_LABEL)
