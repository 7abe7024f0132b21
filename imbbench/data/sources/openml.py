"""A dataset on OpenML, through scikit-learn's loader and its cache."""

import socket
import warnings
from http import HTTPStatus
from http.client import HTTPException
from typing import Any
from urllib.error import HTTPError, URLError

import pandas as pd

from imbbench.data import limits
from imbbench.data.options import ReadOptions
from imbbench.data.parsing.table import Table
from imbbench.errors import InputError
from imbbench.terms import listed

_SECONDS_OF_SILENCE = 15


def read_openml(data_id: int, options: ReadOptions) -> Table:
    source = f"OpenML dataset {data_id}"
    reply = _fetch(source, data_id)
    limits.check_shape(source, *reply.data.shape)
    cells = _from_sparse(reply) if reply.frame is None else reply.frame
    table = Table(source, cells.set_axis(range(1, len(cells) + 1)), decimal=".", notes=_notes(reply.details))
    table.nominal = set(cells.select_dtypes("category"))
    labels = [name for name in _names(reply.details, "default_target_attribute") if name in cells]
    if options.target is None and len(labels) != 1:
        raise InputError(
            f"{source}: OpenML names {'several label columns' if labels else 'no label column'}. "
            f"Name one with `target`, from: {listed(map(repr, labels or cells.columns), most=30)}."
        )
    table.target = labels[0] if labels else None
    table.unused = dict.fromkeys(labels, "OpenML lists it as a label")
    return table


def _fetch(source: str, data_id: int) -> Any:
    from sklearn.datasets import fetch_openml

    # The loader sets no time limit of its own, and would wait for minutes behind a firewall.
    usual_timeout = socket.getdefaulttimeout()
    socket.setdefaulttimeout(_SECONDS_OF_SILENCE)
    try:
        # Its warnings tell of retries, or repeat what `_notes` says.
        with warnings.catch_warnings(action="ignore"):
            # Asked for a label column, it would refuse one with gaps. Its faster parser, pandas, cuts a row
            # short at the % in a quoted value such as '50% off'.
            return fetch_openml(data_id=data_id, target_column=None, parser="liac-arff")
    except Exception as error:  # Its ARFF parser's errors have no public class.
        raise InputError(f"{source}: {_explain(error)}") from None
    finally:
        socket.setdefaulttimeout(usual_timeout)


def _explain(error: Exception) -> str:
    if isinstance(error, HTTPError):
        error.close()
        remedy = "Check the id." if error.code == HTTPStatus.NOT_FOUND else "Try again later."
        return f"openml.org answered with error {error.code} ({error.reason}). {remedy}"
    if isinstance(error, URLError | TimeoutError | ConnectionError | HTTPException):
        return (
            f"it is not in scikit-learn's cache, and openml.org cannot be reached "
            f"({getattr(error, 'reason', error)}). Connect to the internet, or copy the folder ~/scikit_learn_data "
            "from a machine that has loaded it. The bundled datasets work offline."
        )
    if isinstance(error, OSError) and error.filename:
        return (
            f"scikit-learn cannot use its cache, {error.filename} ({error.strerror}). "
            "Set the environment variable SCIKIT_LEARN_DATA to a folder that you can write to."
        )
    if type(error).__name__ == "OpenMLError":
        return "there is no public dataset with this id. The id is the number in its page's address on openml.org."
    cause = str(error).strip().rstrip(".")
    return (
        f"scikit-learn cannot read what OpenML sent ({cause}). Try again, or download it and give its `path`."
    )


def _from_sparse(reply: Any) -> pd.DataFrame:
    """A sparse dataset comes as a matrix, in which each category is its position in a list."""
    cells = pd.DataFrame(reply.data.toarray(), columns=reply.feature_names)
    for name, categories in reply.categories.items():
        cells[name] = cells[name].map(dict(enumerate(categories))).astype("category")
    return cells


def _names(details: dict[str, Any], key: str) -> list[str]:
    """OpenML gives several names as a list, or as one text with commas."""
    names = details.get(key) or []
    return [name.strip() for name in (names.split(",") if isinstance(names, str) else names)]


def _notes(details: dict[str, Any]) -> list[str]:
    notes = []
    if left_out := _names(details, "row_id_attribute") + _names(details, "ignore_attribute"):
        notes.append(f"Left out what OpenML marks as an id or to be ignored: {listed(map(repr, left_out))}.")
    if details["status"] != "active":
        notes.append("On OpenML this version is not active, so it may have faults. Look for a newer one.")
    faults = (kind for kind in ("error", "warning") if kind in details)
    return notes + [f"OpenML records the {kind} {details[kind]!r} for it." for kind in faults]
