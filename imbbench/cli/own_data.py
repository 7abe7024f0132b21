"""The commands that start a user off: compare and init."""

from pathlib import Path
from typing import Any

import click

from imbbench.cli.common import PATH, choice, jobs_option, out_option, say, seed_option
from imbbench.cli.run import dry_run_option, fresh_option, run_plans, timeout_option
from imbbench.errors import InputError

_STARTER = Path(__file__).with_name("starter.yaml")


@click.command()
@click.argument("file", type=PATH)
@click.option("--target", metavar="COLUMN", help="The column with the labels.  [default: the last]")
@click.option("--positive", metavar="LABEL", help="The positive class.  [default: the minority]")
@click.option("--drop", metavar="COLUMN", multiple=True, help="A column to leave out. Repeatable.")
@click.option("--groups", metavar="COLUMN", help="Rows that share its value stay on one side of every split.")
@click.option(
    "--duplicates", type=choice(("keep", "drop", "group")), help="For repeated rows.  [default: keep]"
)
@click.option(
    "--nominal", metavar="COLUMN", multiple=True, help="A column to read as categories. Repeatable."
)
@click.option(
    "--missing", metavar="MARK", multiple=True, help="One more mark for a missing value. Repeatable."
)
@click.option("--encoding", metavar="NAME", help="Such as cp1252.  [default: utf-8]")
@click.option("--separator", metavar="CHARACTER", help="Or 'tab' or 'space'.")
@click.option("--decimal", type=choice((".", ",")), help="The decimal mark.")
@click.option(
    "--header", type=click.IntRange(0), metavar="ROW", help="The row with the column names, or 0 for none."
)
@click.option("--sheet", metavar="NAME", help="The Excel sheet.")
@out_option
@jobs_option
@seed_option
@fresh_option
@dry_run_option
@timeout_option
def compare(
    file: Path,
    out: Path,
    jobs: int | None,
    seed: int | None,
    fresh: bool,
    dry_run: bool,
    timeout: float | None,
    **given: Any,
) -> None:
    """Say whether resampling helps on your data. No config is needed.

    FILE is CSV, TSV, Excel, Parquet, ARFF or KEEL. The config that was used is written to OUT/<name>/config.yaml.
    """
    from imbbench.experiment.compare import plan_comparison, save_config
    from imbbench.experiment.runner import RunOptions, check_folder

    options = {
        key: list(value) if isinstance(value, tuple) else value
        for key, value in given.items()
        if value not in (None, ())
    }
    plan, config = plan_comparison(file, options, seed or 0)
    folder = out / plan.config.name
    if not dry_run:
        check_folder(folder, fresh)
        say(f"The config is in {save_config(config, folder)}.")
    run_plans([plan], out, RunOptions(jobs, fresh, timeout), dry_run)


@click.command()
@click.argument("file", type=PATH, default="experiment.yaml")
def init(file: Path) -> None:
    """Write a commented starter config.

    FILE is experiment.yaml by default.
    """
    if file.exists():
        raise InputError(f"{file} exists, and is left as it is. Give another name: imbbench init NAME.yaml")
    file.write_bytes(_STARTER.read_bytes())
    click.echo(f"Wrote {file}. Edit it, then: imbbench run {file}")
