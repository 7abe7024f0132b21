"""What a format's reader is asked for."""

from collections.abc import Sequence
from dataclasses import dataclass

from imbbench.data.options import ReadOptions
from imbbench.data.parsing.table import match_column, match_names, select_columns
from imbbench.data.schema import Schema

_CELLS_PER_CHUNK = 300_000
_CELLS_PER_TRAINING_CHUNK = 1_000_000
"""More, since training holds all of its chunks anyway, and each one has a fixed cost."""
_FEWEST_ROWS_PER_CHUNK = 200


@dataclass(frozen=True)
class Request:
    options: ReadOptions
    schema: Schema | None = None
    """Training's, if these are new rows. Its names and types settle what otherwise takes many rows to judge."""
    text: tuple[str, ...] = ()
    """Columns to give as the text in the file."""
    chunk_size: int | None = None

    def chunk_rows(self, width: int) -> int:
        cells = _CELLS_PER_CHUNK if self.schema else _CELLS_PER_TRAINING_CHUNK
        return self.chunk_size or max(_FEWEST_ROWS_PER_CHUNK, cells // max(width, 1))

    def features(self, names: Sequence[str]) -> dict[str, str]:
        """The name that each of training's features has among a file's names."""
        return match_names(names, self.schema.names if self.schema else [])

    def label_column(self, names: Sequence[str]) -> str | None:
        """The column that will hold the labels, if the options are right. They are checked later."""
        options = self.options
        if self.schema:
            return next(iter(match_names(names, [self.schema.target or ""]).values()), None)
        if options.target is not None:
            return match_column(options.target, names)
        taken = select_columns(names, [*filter(None, (*options.drop, options.groups, options.time))])
        return next((name for name in reversed(names) if name not in taken), None)
