"""How to build a method afresh, in a form that can be sent to a worker or saved."""

from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass
from importlib import import_module
from typing import Any

from imbbench.methods.libraries import seeded_on_one_thread, share_ratio, with_one_job
from imbbench.methods.registry import method_of
from imbbench.public import public


@public("imbbench.model")
@dataclass(frozen=True)
class Recipe:
    path: str
    """`module.Class`."""
    params: dict[str, Any]
    """A value may be another `Recipe`, or a list that holds some."""
    code_digest: str = ""
    wants_category_codes: bool = False
    """Set for a method that is registered with `categories`. An imported class gets encoded columns."""

    def load(self) -> type:
        module, name = self.path.rsplit(".", 1)
        return getattr(import_module(module), name)

    def build(
        self,
        seed: int,
        overrides: dict[str, Any] | None = None,
        nominal: Sequence[int] = (),
        one_job: bool = False,
    ) -> Any:
        """`nominal` are the positions of the columns that hold categories."""
        cls = self.load()
        params = {
            key: _built(value, seed, nominal, one_job)
            for key, value in (self.params | (overrides or {})).items()
        }
        params = seeded_on_one_thread(cls, with_one_job(cls, params) if one_job else params, seed)
        if name := method_of(self.path).nominal_parameter:
            params[name] = list(nominal)
        nested = {key: params.pop(key) for key in list(params) if "__" in key}
        method = cls(**params)
        if nested:
            method.set_params(**nested)
        share_ratio(method)
        return method

    @property
    def takes_nominal_columns(self) -> bool:
        """Whether it is told which columns are nominal, as `categorical_features`."""
        return method_of(self.path).nominal_parameter is not None

    @property
    def runs_before_encoding(self) -> bool:
        """As resamplers, SMOTE-NC and SMOTE-N work on the columns before they are one-hot encoded."""
        return self.takes_nominal_columns or self.wants_category_codes

    def picks_at_random(self, overrides: dict[str, Any]) -> bool:
        """With `shrinkage`, random over-sampling moves its copies."""
        return method_of(self.path).picks_at_random and (self.params | overrides).get("shrinkage") is None

    @property
    def takes_sparse_rows(self) -> bool:
        return method_of(self.path).sparse_rows and "solver" not in self.params

    @property
    def has_own_inner_folds(self) -> bool:
        return method_of(self.path).inner_folds

    def describe(self) -> dict[str, Any]:
        return {"class": self.path, "params": described(self.params)}


def _built(value: Any, seed: int, nominal: Sequence[int], one_job: bool) -> Any:
    if isinstance(value, list | tuple):
        return type(value)(_built(item, seed, nominal, one_job) for item in value)
    return value.build(seed, None, nominal, one_job) if isinstance(value, Recipe) else deepcopy(value)


def described(value: Any) -> Any:
    """The value in a form that JSON can hold."""
    if isinstance(value, Recipe):
        return value.describe()
    if isinstance(value, dict):
        return {str(key): described(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [described(item) for item in value]
    return value if value is None or isinstance(value, str | int | float) else str(value)
