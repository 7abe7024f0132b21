"""Writes a paper's folder and compiles it. The author's edits stay, and no one else's file is replaced."""

import hashlib
import json
import os
import shutil
import subprocess
from collections.abc import Callable, Mapping
from pathlib import Path
from tempfile import TemporaryDirectory

from imbbench import terms
from imbbench.errors import InputError
from imbbench.results.digest import file_digest

MANIFEST, PDF, NEW = ".imbbench-paper.json", "main.pdf", ".new"
BY_HAND = "pdflatex main && bibtex main && pdflatex main && pdflatex main"
_LATEX = ("pdflatex", "-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape")


class NotCompiled(Exception):
    pass


def write_folder(folder: Path, contents: Mapping[str, bytes], say: Callable[[str], None]) -> None:
    """A file that was edited is kept. If its content would now be another, that is written beside it."""
    if folder.exists() and not folder.is_dir():
        raise InputError(f"--out {folder}: that is a file. Name a folder.")
    earlier = _read_manifest(folder)
    present = {name: file_digest(folder / name) for name in earlier if (folder / name).is_file()}
    edited = {name for name in present if present[name] != earlier[name]}
    outdated = [
        name
        for name in sorted(edited & contents.keys())
        if _digest(contents[name]) != earlier[name] or (folder / f"{name}{NEW}").exists()
    ]
    contents = {**contents, **{name + NEW: contents[name] for name in outdated}}
    digests = {name: _digest(content) for name, content in contents.items()}
    # Compiling an earlier paper again changes its PDF, but puts nothing of the author's into it.
    foreign = [PDF] if not earlier and (folder / PDF).exists() else []
    foreign += [name for name in digests if not _is_free(folder, name, digests[name], name in earlier)]
    if foreign:
        raise InputError(
            f"--out {folder}: nothing was written, as you would lose files that `imbbench paper` did not write: "
            f"{terms.listed(foreign)}. Move them away, or choose another --out."
        )
    for name in earlier.keys() - digests.keys() - edited:
        (folder / name).unlink(missing_ok=True)
    for name in contents.keys() - edited:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(contents[name])
    manifest = {name: earlier[name] for name in edited} | digests
    (folder / MANIFEST).write_text(json.dumps(manifest, indent=1, sort_keys=True) + "\n", "utf-8")
    if edited:
        say(f"note: Your edits to {terms.listed(sorted(edited))} are kept.")
    if outdated:
        say(
            f"warning: {terms.listed(outdated)} may hold old numbers. The new text is beside each, in a file that ends "
            f"in {NEW}. Take over what you need, and then delete that file."
        )


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _is_inside(folder: Path, name: str) -> bool:
    return not (folder / name).is_symlink() and (folder / name).resolve().is_relative_to(folder.resolve())


def _is_free(folder: Path, name: str, digest: str, is_ours: bool) -> bool:
    path = folder / name
    if path.is_file():
        return _is_inside(folder, name) and (is_ours or file_digest(path) == digest)
    return _is_inside(folder, name) and not path.exists() and not any(map(Path.is_file, path.parents))


def _read_manifest(folder: Path) -> dict[str, str]:
    """The digest of each file as it was last generated. Without it, every file counts as someone else's."""
    try:
        entries = json.loads((folder / MANIFEST).read_text("utf-8")).items()
    except (FileNotFoundError, ValueError, AttributeError):
        return {}
    return {name: digest for name, digest in entries if name != PDF and _is_inside(folder, name)}


def compile_pdf(folder: Path) -> Path:
    """Compiles the folder as it is, edits included. LaTeX's working files stay out of it."""
    if missing := [program for program in ("pdflatex", "bibtex") if not shutil.which(program)]:
        raise NotCompiled(f"{missing[0]} is not installed")
    with TemporaryDirectory() as work:
        latex = [*_LATEX, f"-output-directory={work}"]
        places = dict.fromkeys(("BIBINPUTS", "BSTINPUTS"), f"{folder.resolve()}{os.pathsep}")
        # Citations and the widths of long tables need a pass each to settle.
        for step in ([*latex, "-draftmode"], ["bibtex"], [*latex, "-draftmode"], latex):
            done = subprocess.run(
                [*step, "main"],
                cwd=work if step == ["bibtex"] else folder,
                env=os.environ | places,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                text=True,
                errors="replace",
            )
            if done.returncode:
                lines = done.stdout.splitlines() or ["no message"]
                error = next((line for line in lines if line.startswith("!")), lines[-1])
                raise NotCompiled(f"{step[0]} failed ({error.strip('!. ')})")
        (folder / PDF).unlink(missing_ok=True)
        return Path(shutil.copy(Path(work, PDF), folder))
