"""The command line. A command imports what it needs when it runs, so `--help` loads no numeric library."""

import gc
import os
import sys
from typing import Any

import click

from imbbench import __version__
from imbbench.cli import analyse, catalogues, deploy, draw, methods, paper, rank, run
from imbbench.errors import InputError, explaining_old_libraries
from imbbench.threads import ONE_THREAD

_INTERRUPTED = 130


class _BadInput(click.ClickException):
    exit_code = 2


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            with explaining_old_libraries():
                return super().invoke(ctx)
        except InputError as error:
            raise _BadInput(str(error)) from None
        except BrokenPipeError:
            raise
        except OSError as error:
            raise _BadInput(
                f"{error.filename or 'output'}: {error.strerror}. Check the path, its permissions and the free space."
            ) from None
        except KeyboardInterrupt as advice:
            click.echo(f"\nInterrupted. {advice}".rstrip(), err=True)
            ctx.exit(_INTERRUPTED)


@click.group(
    cls=_Commands,
    commands=[
        *(run.run, run.compare, deploy.fit, deploy.predict, deploy.evaluate),
        *(analyse.table, analyse.audit, run.leak_test, rank.rank, deploy.predictions),
        *(draw.plot, draw.report, paper.paper, catalogues.datasets, methods.methods, run.init),
    ],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(__version__, prog_name="imbbench")
def main() -> None:
    """A leak-free benchmark for imbalanced classification.

    Start with `imbbench run ecfcm`, or with `imbbench compare FILE` on your own data.

    Exit status: 0 done, 1 some fits failed, 2 bad usage, config, data or results, 130 interrupted.
    """


def entry_point() -> None:
    """Sets up a process of its own, which `main` alone must not do to a program that calls it."""
    os.environ.update(ONE_THREAD)
    # Importing the numeric libraries makes many objects and no garbage, so frequent collections only cost time.
    gc.set_threshold(100_000)
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    try:
        main(prog_name="imbbench")
    finally:
        gc.freeze()
