"""The command that lists the resamplers and classifiers."""

import inspect

import click

from imbbench.analysis.document import Bullets, Item
from imbbench.errors import InputError, suggest
from imbbench.methods.registry import CLASSIFIERS, NO_RESAMPLER, RESAMPLERS, Method

_SET_BY_THE_RUNNER = {"random_state", "n_jobs", "verbose", "categorical_features"}


@click.command()
@click.argument("name", required=False)
def methods(name: str | None) -> None:
    """List every resampler and classifier with its parameters, or one with its documentation."""
    from imbbench.analysis.render import render

    known, documentation = RESAMPLERS | CLASSIFIERS, ""
    no_resampler = Item(f"{NO_RESAMPLER}: no resampling")
    if name is None:
        resamplers = [no_resampler, *(_item(*entry) for entry in RESAMPLERS.items())]
        classifiers = [_item(*entry) for entry in CLASSIFIERS.items()]
        blocks = [Bullets("Resamplers", resamplers), Bullets("Classifiers", classifiers)]
    elif name.casefold() == NO_RESAMPLER:
        blocks = [Bullets("", [no_resampler])]
    elif method := known.get(name.casefold()):
        blocks = [Bullets("", [_item(name.casefold(), method)])]
        documentation = _documentation(method.load()) if method.is_installed else ""
    else:
        raise InputError(f"no method is called '{name}'. {suggest(name, known)}")
    click.echo(render(blocks, "text") + documentation)


def _item(name: str, method: Method) -> Item:
    if not method.is_installed:
        details = f"It needs {method.library}. In imbbench's folder, run: {method.install_command}"
    elif method.extra:  # These libraries are slow to import, and their signatures hide their defaults.
        details = f"It takes the parameters of {method.public_path}."
    else:
        details = _defaults(method)
    return Item(f"{name}: {method.summary}", [details] if details else [])


def _defaults(method: Method) -> str:
    parameters = inspect.signature(method.load()).parameters
    defaults = {key: parameter.default for key, parameter in parameters.items()} | dict(method.preset)
    return ", ".join(
        f"{key}={value}"
        for key, value in defaults.items()
        if key not in _SET_BY_THE_RUNNER and value != "deprecated"
    )


def _documentation(cls: type) -> str:
    """The class's docstring, or its constructor's where the library puts the parameters there."""
    text = cls.__doc__ or inspect.getdoc(cls.__init__) or ""  # type: ignore[misc]
    return f"\n\n{cls.__name__}\n\n{inspect.cleandoc(text)}"
