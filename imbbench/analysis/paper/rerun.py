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
        parts = results.run.resamplers | results.run.classifiers
        imported, lacks = sorted({part.family for part in parts.values() if part.imported}), []
        if missing_code:
            lacks.append(f"Put {terms.listed(missing_code)} beside it, as at the time of the run.")
        elif imported and not code:
            lacks.append(
                f"Check that the `import` of {terms.listed(imported)} names a module, not a notebook."
            )
        if missing_data := inputs.missing_data(results):
            lacks.append(f"Correct the paths of data that moved or changed: {terms.listed(missing_data)}.")
        if code and results.run.own_files is None:
            lacks.append(f"The results are too old to tell whether {terms.listed(code)} changed since.")
        if lacks:
            say(f"warning: {out / config} may not run as it is. {' '.join(lacks)}")
        remarks = [f"To run it again: imbbench run {config}", *lacks]
        comment = "".join(f"# {' '.join(line.split())}\n" for line in remarks)
        keys = inputs.as_config(results, out / folder)
        text = yaml.safe_dump(keys, allow_unicode=True, sort_keys=False, default_flow_style=None, width=110)
        files[config] = (comment + text).encode()
        files |= {f"{folder}/{name}": content for name, content in code.items()}
    return files
