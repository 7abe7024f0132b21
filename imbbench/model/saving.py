"""Saves a fitted model with skops, and opens one without running code that its user has not trusted."""

import json
import shlex
import warnings
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from copy import copy
from dataclasses import replace
from importlib import metadata
from io import BytesIO
from os import PathLike
from pathlib import Path
from typing import Any

import skops.io
from sklearn.exceptions import InconsistentVersionWarning

from imbbench import own_code
from imbbench.errors import InputError, explaining_old_libraries
from imbbench.methods.registry import CLASSIFIERS, RESAMPLERS
from imbbench.methods.saved_types import SAVED_TYPES
from imbbench.model import SAVED_CLASSES, Model, Recipe, Step, format_1
from imbbench.model.linear import LogisticWeights, as_plain_arrays
from imbbench.model.matrix import as_pandas_reads
from imbbench.model.notes import one_line
from imbbench.model.self_check import agree, answers
from imbbench.output_file import Output, writing_whole
from imbbench.terms import listed

FORMAT_VERSION = 2
ABOUT = "imbbench.json"
"""A member of the skops archive that skops itself ignores. It can be read when the model cannot."""

_TRUSTED = SAVED_TYPES | SAVED_CLASSES | {format_1.BARE_TYPE}
_NAMED_METHODS = {method.public_path for method in (RESAMPLERS | CLASSIFIERS).values()}
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, KeyError, ValueError, TypeError, NotImplementedError)
# A saved classifier may hold their private state. Only these are ever advised, whatever else a file lists.
_LIBRARIES = ("scikit-learn", "imbalanced-learn", "lightgbm", "xgboost", "xgboost-cpu", "catboost")


def _is_model_file(path: Path) -> bool:
    with suppress(zipfile.BadZipFile), zipfile.ZipFile(path) as members:
        return ABOUT in members.namelist()
    return False


MODEL_FILE = Output("model", _is_model_file)


def save_model(model: Model, path: str | PathLike[str]) -> None:
    """Save a fitted model, for `load_model` and `imbbench predict`.

    Parameters
    ----------
    model : Model
        As `Results.fit` or `load_model` gives it.
    path : str or path
        The file to write, such as model.skops. An earlier model of that name is replaced, and no other file.
    """
    if not (isinstance(model, Model) and hasattr(model, "schema_")):
        raise InputError("Give save_model a fitted model, as `results.fit()` gives, and then a path.")
    saved = copy(model)
    about, sources = saved.__dict__.pop("about_"), saved.__dict__.pop("sources_", {})
    versions = about.get("versions", {"scikit-learn": None})
    versions = {name: _installed(name) if name in _LIBRARIES else each for name, each in versions.items()}
    code = {name: vars(source) | {"code": source.code.decode("latin-1")} for name, source in sources.items()}
    _seal_recipes(saved, trust=True)
    saved.classifier_, saved.made_up_answers_ = as_plain_arrays(model.classifier_), None
    # A user's class may refuse made-up rows, or answer at random, and then cannot be checked.
    with suppress(Exception):
        first = answers(saved)
        saved.made_up_answers_ = first if agree(first, answers(saved)) else None
    archive = BytesIO(skops.io.dumps(saved, compression=zipfile.ZIP_DEFLATED, compresslevel=1))
    with zipfile.ZipFile(archive, "a") as members:
        about = about | {"format_version": FORMAT_VERSION, "versions": versions, "code": code}
        members.writestr(ABOUT, json.dumps(about, indent=1))
    with writing_whole(Path(path).expanduser(), MODEL_FILE) as file:
        file.write(archive.getvalue())


def load_model(path: str | PathLike[str], *, trust: bool = False) -> Model:
    """Open a model that `imbbench fit` or `save_model` saved.

    The model first scores a few made-up rows that were saved with it. If it cannot give the scores that it
    gave then, an `InputError` says which libraries open it, and how to fit it again.

    Parameters
    ----------
    path : str or path
        The model's file.
    trust : bool, default=False
        Whether to open a model that holds classes other than those of imbbench's own methods. That runs code
        from the file, so trust it only as you would a script from the same person.

    Returns
    -------
    model : Model
        A fitted scikit-learn classifier. Its `about_` holds the config, the data's hash and library versions.
    """
    with opened_model(Path(path).expanduser(), trust) as model:
        return model


@contextmanager
def opened_model(path: Path, trust: bool) -> Iterator[Model]:
    """Within the block, `import` also serves the user's modules that were saved with the model."""
    about = _read_about(path)
    try:
        yield _checked_model(path, about, trust)
    finally:
        own_code.activate({})


def _read_about(path: Path) -> dict[str, Any]:
    try:
        with zipfile.ZipFile(path) as members:
            about = json.loads(members.read(ABOUT))
        is_newer = about["format_version"] > FORMAT_VERSION
        if not is_newer and not (isinstance(about["refit"], str) and about["versions"]["scikit-learn"]):
            raise ValueError
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}. Give the file that `imbbench fit` wrote.") from None
    except _DAMAGE:
        raise InputError(
            f"{path}: this is no imbbench model, or it is damaged. `imbbench fit` writes one."
        ) from None
    if is_newer:
        raise InputError(f"{path}: the model was saved by a newer imbbench. Upgrade imbbench.")
    return about


def _checked_model(path: Path, about: dict[str, Any], trust: bool) -> Model:
    try:
        with explaining_old_libraries():
            model = _loaded(path, about, trust)
        if as_pandas_reads(about["classes"]) != as_pandas_reads(list(map(str, model.labels_))):
            raise InputError(
                f"{path}: the model is damaged, as its two lists of the classes differ. Fit it again with: "
                f"{about['refit']}"
            )
        if model.made_up_answers_ is not None:
            if not agree(answers(model), model.made_up_answers_):
                raise ValueError("it no longer gives the scores that it gave when it was saved")
        elif _pins(about) and not isinstance(model.classifier_, LogisticWeights):
            answers(model)
            warnings.warn(
                f"{path} has no scores to check itself by, so it may score wrongly here. {_remedy(about)}",
                stacklevel=5,
            )
    except (InputError, UserWarning):
        raise
    except Exception as error:
        raise InputError(f"{path}: the model cannot be used ({one_line(error)}). {_remedy(about)}") from None
    return model


def _loaded(path: Path, about: dict[str, Any], trust: bool) -> Model:
    is_format_1, code = about["format_version"] == 1, about.pop("code")
    archive = format_1.with_bare_parts(path.read_bytes()) if is_format_1 else path.read_bytes()
    needed = skops.io.get_untrusted_types(data=archive)
    if (foreign := sorted(set(needed) - _TRUSTED)) and not trust:
        raise InputError(
            f"{path}: the model holds {listed(foreign)}, which is not part of imbbench's methods, so opening it "
            "runs that code. If you trust whoever made the file, add --trust, or trust=True in Python."
        )
    sources = {
        name: own_code.OwnModule(**each | {"code": each["code"].encode("latin-1")})
        for name, each in code.items()
    }
    own_code.activate(sources if trust else {})
    with warnings.catch_warnings(action="ignore", category=InconsistentVersionWarning):
        model = skops.io.loads(archive, trusted=needed)
    if not (isinstance(model, Model) and hasattr(model, "schema_")):
        raise ValueError("it holds no fitted model")
    if is_format_1:
        format_1.upgrade(model)
    _seal_recipes(model, trust)
    model.about_, model.sources_ = about, sources
    return model


def _installed(library: str) -> str | None:
    with suppress(metadata.PackageNotFoundError):
        return metadata.version(library)
    return None


def _pins(about: dict[str, Any]) -> list[str]:
    """The requirements that would bring back the model's libraries. There are none if those are installed."""
    fitted_with = ((name, about["versions"].get(name)) for name in _LIBRARIES)
    return [f"{name}=={version}" for name, version in fitted_with if version and version != _installed(name)]


def _remedy(about: dict[str, Any]) -> str:
    own = f"scikit-learn=={about['versions']['scikit-learn']}"
    install = f"pip install {shlex.join(dict.fromkeys([own, *_pins(about)]))}"
    if not _pins(about):
        return (
            f"The libraries are those that it was fitted with ({install}), so the file is damaged or needs code "
            f"that is not here. Fit it again with: {about['refit']}"
        )
    return (
        f"It was fitted with other versions of its libraries.\nTo open it, run: {install}\n"
        f"Or fit it again, in the folder where you first did, with: {about['refit']}"
    )


class _SealedRecipe(Recipe):
    """It names code that is not imbbench's, and comes from a file that nobody has trusted."""

    def load(self) -> type:
        raise InputError(
            f"Fitting this model again would import the code that its file names for {self.path}. If you trust "
            "whoever made the file, open it with trust=True."
        )


def _seal_recipes(model: Model, trust: bool) -> None:
    """The seal is on the recipe and not on the model, so that it also holds for a clone."""

    def sealed(step: Step) -> Step:
        recipe = copy(step.recipe)
        is_safe = trust or set(_paths([step.recipe, step.tune])) <= _NAMED_METHODS
        object.__setattr__(recipe, "__class__", Recipe if is_safe else _SealedRecipe)
        return replace(step, recipe=recipe)

    model.classifier, model.resampler = sealed(model.classifier), model.resampler and sealed(model.resampler)


def _paths(value: Any) -> Iterator[str]:
    if isinstance(value, Recipe):
        yield value.path
        value = value.params
    if isinstance(value, dict | list | tuple):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _paths(item)
