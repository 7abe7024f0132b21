"""The configs that run the experiments again from the paper's folder, and the user's code that they need."""

from collections.abc import Callable, Sequence
from pathlib import Path

import yaml

from imbbench import terms
from imbbench.analysis.render.latex import new_name
from imbbench.results import inputs
from imbbench.results.experiment import Experiment


def rerun_files(experiments: Sequence[Experiment], out: Path, say: Callable[[str], None]) -> dict[str, bytes]:
    """Several experiments get a folder each. Data may be private or large, so it is not copied."""
    files, taken = dict[str, bytes](), set[str]()
    for results in experiments:
        folder = f"rerun/{new_name(results.name, taken)}" if experiments[1:] else "rerun"
        config, (code, missing_code) = f"{folder}/config.yaml", inputs.own_code(results)
        lacks = []
        if missing_code:
            lacks.append(
                f"Put these files beside it, as they were when it ran: {terms.listed(missing_code)}."
            )
        if missing_data := inputs.missing_data(results):
            lacks.append(
                f"Correct the paths of data that has moved or changed: {terms.listed(missing_data)}."
            )
        imported = sorted(
            {
                part.family
                for part in (results.run.resamplers | results.run.classifiers).values()
                if part.imported
            }
        )
        if imported and not code and not missing_code:
            lacks.append(
                f"Check that its `import` of {terms.listed(imported)} names a module, and not a notebook."
            )
        if code and results.run.own_files is None:
            lacks.append(f"The results are too old to tell whether {terms.listed(code)} changed since.")
        if lacks:
            say(f"warning: {out / config} may not run as it is. {' '.join(lacks)}")
        comment = "".join(
            f"# {' '.join(line.split())}\n" for line in [f"To run it again: imbbench run {config}", *lacks]
        )
        keys = inputs.as_config(results, out / folder)
        text = yaml.safe_dump(keys, allow_unicode=True, sort_keys=False, default_flow_style=None, width=110)
        files |= {config: (comment + text).encode()} | {
            f"{folder}/{name}": each for name, each in code.items()
        }
    return files
