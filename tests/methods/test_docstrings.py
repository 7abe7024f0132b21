"""Each exported class's docstring agrees with the class, and its example runs."""

import ast
import doctest
import inspect
import re

import pytest

from imbbench.methods.base import RankedClassifier
from tests.methods.support import ESTIMATORS, EXPORTED, fit, rows, small


def entries(cls, section):
    """The names in a numpydoc section, each with its type. An entry without a description is left out."""
    body = re.search(rf"^{section}\n-+\n(.*?)\n\n", inspect.getdoc(cls) + "\n\n", re.MULTILINE | re.DOTALL)
    return dict(re.findall(r"^(\w+) : (.+)\n    \S", body[1], re.MULTILINE)) if body else {}


@pytest.mark.parametrize("cls", EXPORTED)
def test_the_example_gives_what_it_shows(cls):
    example = doctest.DocTestParser().get_doctest(cls.__doc__, {}, cls.__name__, None, None)
    assert any(step.want for step in example.examples)
    assert doctest.DocTestRunner(verbose=False).run(example).failed == 0


@pytest.mark.parametrize("cls", ESTIMATORS)
def test_parameters_are_documented_with_their_defaults_and_positions(cls):
    documented = [
        (name, ast.literal_eval(kind.partition(", default=")[2]))
        for name, kind in entries(cls, "Parameters").items()
    ]
    parameters = inspect.signature(cls).parameters
    assert dict(documented) == {name: p.default for name, p in parameters.items()}
    positional = [name for name, p in parameters.items() if p.kind is not p.KEYWORD_ONLY]
    assert [name for name, _ in documented[: len(positional)]] == positional


@pytest.mark.filterwarnings("ignore::imbbench.methods.MethodNote")
@pytest.mark.parametrize("cls", ESTIMATORS)
def test_fitted_attributes_and_a_source_are_documented(cls):
    model = fit(small(cls()), *rows(20, 10))
    documented = {
        name
        for each in cls.__mro__
        if each in (cls, RankedClassifier)
        for name in entries(each, "Attributes")
    }
    assert documented == {name for name in dir(model) if re.fullmatch(r"[a-z]\w*_", name)}
    assert "References\n----------\n.. [1] " in inspect.getdoc(cls)
