"""The bundled files: gzipped CSV in which nominal cells are quoted and numbers are not."""

import csv
import gzip

import numpy as np
import pandas as pd

from imbbench.data.parsing.table import Table
from imbbench.data.sources.catalogue import Entry


def read_bundled(entry: Entry) -> Table:
    # Python's own float parser is exact on every version, so no score depends on which pandas is installed.
    with gzip.open(entry.path, "rt", encoding="utf-8", newline="") as file:
        names, *rows = csv.reader(file, quoting=csv.QUOTE_NONNUMERIC)
    columns = dict(zip(names, zip(*rows, strict=True), strict=True))
    nominal = {name for name, cells in columns.items() if str in map(type, cells)}
    arrays = {name: np.array(cells, object if name in nominal else float) for name, cells in columns.items()}
    frame = pd.DataFrame(arrays, index=range(1, len(rows) + 1), copy=False)
    return Table(entry.name, frame, nominal=nominal, target=names[-1])
