"""Follows each guide: saves the files that it says to save, and runs its commands."""

import re
import shlex

import nbformat
import numpy as np
import pandas as pd
from nbclient import NotebookClient

from imbbench.comparison import panel
from tests.cli.later_data import write_tables
from tests.support import ROOT


def follow(user, guide):
    text = (ROOT / "docs" / "guides" / guide).read_text("utf-8")
    printed = ""
    for name, language, body in re.findall(r"(?:as\s`([^`]+)`:\n\n)?```(\w+)\n(.*?)```", text, re.DOTALL):
        if name:
            user.write(name, body)
        elif language == "sh":
            printed += "".join(user(*shlex.split(line)[1:]).stdout for line in body.splitlines())
    return " ".join(printed.split())


def test_my_data(user, monkeypatch):
    monkeypatch.setattr(panel, "LEARNERS", ("logistic",))  # The forests would only add time.
    start = (ROOT / "docs/guides/my-data.md").read_text("utf-8").split("```text\n")[1].split("```")[0]
    random = np.random.default_rng(0)
    rows = [
        f"{n};{random.integers(18, 80)};{int(random.normal(100 - 40 * (n % 6 == 0), 15))},25;"
        f"{random.choice(['basic', 'plus'])};{'no' if n % 6 else 'Yes'}"
        for n in range(3, 151)
    ]
    user.write("churn.csv", start + "\n".join(rows))
    printed = follow(user, "my-data.md")
    assert "26 of 150 rows" in printed and r"\toprule" in printed
    scored = pd.read_csv("scored.csv")
    assert (list(scored["id"]), list(scored["prediction"].str.lower())) == ([901, 902], ["yes", "no"])
    assert "fit results/churn/config.yaml --method logistic-threshold" in printed.replace('"', "")
    assert "Did resampling help?" in (user.folder / "results/churn/report.html").read_text("utf-8")
    assert user.mean("auc", "results/churn-svm", resampler="none") > 0.9


def test_later_data(user, monkeypatch):
    monkeypatch.setattr(panel, "LEARNERS", ("logistic",))
    tables = write_tables(user.folder)
    printed = follow(user, "later-data.md")
    assert "AUC is clearly lower for site=east" in printed and "for sex=" not in printed
    assert f"flags 500 of {len(tables['later-payments']):,} rows" in printed
    assert "risks are too low" in printed.rpartition("Does the model hold")[2]
    queue, decisions = pd.read_csv("queue.csv"), pd.read_csv("decisions.csv")
    assert set(queue.query("prediction == 1")["id"]) == set(queue.nlargest(50, "probability")["id"])
    assert list(decisions["prediction"] == "default") == list(decisions["probability"] >= 0.12)
    assert re.search(
        r"shifted since training.*debt", (user.folder / "loans.html").read_text("utf-8"), re.DOTALL
    )


def test_my_method(user, monkeypatch):
    notebook = nbformat.read(ROOT / "docs/guides/my-method.ipynb", as_version=4)
    cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
    guide = (ROOT / "docs/guides/my-method.md").read_text("utf-8")
    assert [cell.source for cell in cells] == re.findall(r"```python\n(.*?)\n```", guide, re.DOTALL)
    cells[1].source = cells[1].source.replace(
        "\n\nmain =", "\nshared.update(datasets=datasets[2:4], jobs=1)\nmain ="
    )
    monkeypatch.setenv("PATH", "")  # Other tests compile papers.
    NotebookClient(notebook, resources={"metadata": {"path": user.folder}}).execute()
    assert all("image/png" in cell.outputs[-1].data for cell in cells[2:4])
    scores = user.scores("results/main").query("resampler == 'Jitter'")
    assert (
        scores["dataset"].nunique() == 2 and (scores["positives_after"] == scores["negatives_before"]).all()
    )
    tables = {path.stem: path.read_text("utf-8") for path in user.folder.glob("paper/tables/*")}
    assert f"{scores['auc'].mean():.3f}" in tables["scores"] and "Borderline-SMOTE" in tables["scores"]
    assert "label-noise" in tables and any("no-filter" in text for text in tables.values())
    assert (user.folder / "paper/figures/resampling.pdf").exists()
    user.write("jitter.py", cells[0].source)
    follow(user, "my-method.md")
    assert set(user.scores("results/jitter")["status"]) == {"ok"}


def test_auditing_a_paper(user):
    printed = follow(user, "auditing-a-paper.md")
    assert "SMOTE raises AUC by 15%. DIRECTION: holds only before-split." in printed
    assert "A SMOTE study" in (user.folder / "results/smote-study/report.html").read_text("utf-8")
