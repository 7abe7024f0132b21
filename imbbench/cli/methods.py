"""The command that lists the resamplers and classifiers."""

import inspect

import click

from imbbench.analysis.document import Block, Bullets, Item
from imbbench.errors import InputError, suggest
from imbbench.methods.registry import CLASSIFIERS, NO_RESAMPLER, RESAMPLERS, Method

_SET_BY_THE_RUNNER = {"random_state", "n_jobs", "verbose", "categorical_features"}


@click.command()
@click.argument("name", required=False)
def methods(name: str | None) -> None:
    """List every resampler and classifier with its parameters, or one with its documentation."""
    known = RESAMPLERS | CLASSIFIERS
    no_resampler = Item(f"{NO_RESAMPLER}: no resampling")
    if name is None:
        resamplers = [no_resampler, *(_item(*entry) for entry in RESAMPLERS.items())]
        classifiers = [_item(*entry) for entry in CLASSIFIERS.items()]
        _print([Bullets("Resamplers", resamplers), Bullets("Classifiers", classifiers)])
    elif name.casefold() == NO_RESAMPLER:
        _print([Bullets("", [no_resampler])])
    elif method := known.get(name.casefold()):
        _print([Bullets("", [_item(name.casefold(), method)])])
        if method.is_installed:
            click.echo(f"\n{method.load().__name__}\n\n{_documentation(method.load())}")
    else:
        raise InputError(f"no method is called '{name}'. {suggest(name, known)}")


def _print(blocks: list[Block]) -> None:
    from imbbench.analysis.render import render

    click.echo(render(blocks, "text"))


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
    return inspect.cleandoc(cls.__doc__ or inspect.getdoc(cls.__init__) or "")  # type: ignore[misc]
