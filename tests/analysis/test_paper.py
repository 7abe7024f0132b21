"""What `imbbench paper` says, the files that it writes, and the pages that they give."""

import re
import shutil
import subprocess

import numpy as np
import pandas as pd
import pytest

from imbbench.analysis.paper import findings, setup, tables
from imbbench.analysis.paper.assemble import Writer
from imbbench.analysis.paper.folder import MANIFEST, write_folder
from imbbench.analysis.paper.manuscript import Manuscript
from imbbench.analysis.paper.rerun import rerun_files
from imbbench.analysis.paper.study import Study
from imbbench.analysis.stats.scores import Scores
from imbbench.errors import InputError
from imbbench.results.read import read_results
from tests.analysis.stored import store, store_means, unwrapped
from tests.support import RESULTS, program

HOSTILE = [r"\input{/dev/null} 50% $x_1 & #2", "../../up {a} ~^", "Żółć ą 不平衡", "(a) [b] -- c"]


def study_of(folder, control, *metrics, **options):
    return Study(Scores.of(read_results(folder), *metrics[:1], **options), control, metrics[1:])


def rows_of(table):
    return {str(first): list(map(str, others)) for first, *others in table.rows}


def contents(folder):
    return {
        path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()
    }


def pages(folder, preamble):
    """Each page's text in another class, whose log must have no overfull box and no complaint of a label."""
    main = (folder / "main.tex").read_text("utf-8")
    main = re.sub(r"\\documentclass.*\n.*geometry.", lambda _: preamble, main)
    (folder / "other.tex").write_text(main, "utf-8")
    latex = [program("pdflatex"), "-interaction=nonstopmode", "-halt-on-error", "other"]
    for command in (
        (latex, latex)
        if (folder / "other.bbl").exists()
        else (latex, [program("bibtex"), "other"], latex, latex)
    ):
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
        assert done.returncode == 0, done.stdout[-2000:]
    assert not re.findall(r".*(?:Overfull|multiply|undefined|too large).*", done.stdout)
    text = subprocess.check_output([program("pdftotext"), "other.pdf", "-"], cwd=folder, text=True)
    return list(map(unwrapped, text.split("\f")))


@pytest.fixture
def no_figures(monkeypatch):
    monkeypatch.setattr(Writer, "_figures", lambda *arguments: [])


def test_scores_ranks_tests_and_sentences_of_a_worked_case(user):
    noise, auc = np.array([-0.001, 0, 0.001]), {}
    for index in range(8):
        by_resampler = {
            "mine": 0.8 + noise,
            "none": 0.7 - index / 100 - noise,
            "best": 0.9 - noise,
            "same": 0.8 + noise,
        }
        auc |= {(f"d{index}", "in-fold", name, "knn"): values for name, values in by_resampler.items()}
    store(user, auc)
    study = study_of(user.folder / "results/e", "mine")
    assert rows_of(tables.main_table(study)) == {
        "mine": ["0.800", "2.50"],
        "No resampling": ["0.665 •", "4.00"],
        "best": ["0.900 ◦", "1.00"],
        "same": ["0.800", "2.50"],
    }
    # Eight wins have p = 2 / 2⁸, and Holm's correction triples the smallest of three.
    assert list(rows_of(tables.tests_table(study)).values()) == [
        ["8/0/0", "0.023 •"],
        ["0/0/8", "0.023 ◦"],
        ["0/8/0", "1.000"],
    ]
    assert rows_of(tables.wilcoxon_table(study, "auc"))["No resampling"][:3] == ["36.0", "0.0", "0.008"]
    assert rows_of(tables.bayes_table(study, 0.02))["same"][1] == ">0.999"
    (methods,) = study.groups().values()
    on_each = rows_of(tables.scores_table(study, "auc", methods))
    assert on_each["d1"] == ["0.800±0.001", "0.690±0.001 •", "0.900±0.001 ◦", "0.800±0.001"]
    said = " ".join(
        [findings.overall(study), findings.gain_range(study), *findings.comparison_sentences(study, "auc")]
    )
    # Friedman's statistic is 12 × 8 / (4 × 5) × (2.5² + 4² + 1² + 2.5² − 4 × 5² / 4) = 21.6,
    # and Iman and Davenport's is 7 × 21.6 / (8 × 3 − 21.6).
    for part in (
        "better in 1 and worse in 1",
        "F_F(3, 21) = 63.0",
        "better than no resampling",
        "worse than best",
        "from $-$0.1000 over best to +0.1350 over no resampling",
    ):
        assert part in said


def test_a_lead_that_could_be_chance_is_not_claimed(user):
    store_means(user, {"mine": [0.9, 0.5, 0.9] * 3, "other": [0.8, 0.7, 0.85] * 3})
    study = study_of(user.folder / "results/e", "mine")
    said = " ".join(findings.comparison_sentences(study, "auc"))
    assert "best mean rank" in said and "does not differ significantly" in said and "better" not in said


def test_a_failed_fit_is_no_number(user, no_figures):
    store_means(user, {"mine": [0.9, 0.8, 0.7], "other": [0.5, np.nan, 0.6], "broken": [np.nan] * 3})
    assert "out of luck" in user("paper", "results/e", "--control=mine", "--no-pdf").stderr
    study = study_of(user.folder / "results/e", "mine")
    assert rows_of(tables.main_table(study))["broken"] == ["n/a", "n/a"]
    assert [row[0] for row in rows_of(tables.tests_table(study)).values()] == ["2/0/0", "n/a"]
    assert "out of luck" in user.refused("paper", "results/e", "--control=broken", "--out=p")


def test_three_studies_make_one_paper_in_one_column_or_two(study, user):
    folders = [study(name) for name in ("main", "noise", "ablation")]
    done = user("paper", *folders, "--config", folders[0] / "../../sub/main.yaml", "--no-pdf")
    paper = user.folder / "paper"
    assert done.stdout == "paper/main.tex\n" and "left out" not in done.stderr
    body = "".join(path.read_text("utf-8") for path in paper.glob("*.tex") if path.name != "appendix.tex")
    assert 6 <= len(re.findall(r"\\input\{(?:tables|figures)/", body)) <= 9 and "figures/resampling" in body
    assert not re.search(r"\b(smote|ros|gmean|naive-bayes|tree)\b", re.sub(r"\\\w+\{.*?\}|%.*", "", body))
    assert (
        "250 of the 1,484 rows of yeast3" in body
        and "no-new-rows" not in (paper / "tables/scores.tex").read_text()
    )
    for key in (
        "chawla2002smote",
        "breiman1984cart",
        "john1995estimating",
        "alcala2011keel",
        "friedman1937use",
    ):
        assert key in body and key in (paper / "references.bib").read_text()
    for path in paper.glob("figures/*.pdf"):
        assert b"/Subtype /Image" not in path.read_bytes()
    auc = pd.read_csv(folders[0] / "scores.csv").groupby(["resampler", "classifier"])["auc"].mean()
    for preamble in (r"\documentclass{article}", r"\documentclass[twocolumn]{article}"):
        first_two = " ".join(pages(paper, preamble)[:2])
        assert all(f"{mean:.3f}" in first_two for mean in auc)


def test_levels_and_variants_are_tables_of_the_stored_scores(study):
    auc = (
        pd.read_csv(study("noise") / "scores.csv")
        .groupby(["classifier", "resampler", "label_noise"])["auc"]
        .mean()
    )
    table = tables.levels_table(study_of(study("noise"), "Mirror"), "label_noise", "auc")
    assert table.header[1:] == ["0", "0.3"]
    assert [entry.value for entry in table.rows[-1][1:]] == pytest.approx(list(auc["tree"]["none"]))
    auc = pd.read_csv(study("ablation") / "scores.csv").groupby(["classifier", "resampler"])["auc"].mean()
    table = tables.ablation_table(study_of(study("ablation"), "Mirror"))
    assert [row[1].value for row in table.rows[-2:]] == pytest.approx(list(auc["tree"]))


def test_a_further_study_says_when_the_same_method_has_another_score(user):
    for name, mine in (("a", 0.9), ("b", 0.8)):
        store_means(user, {"mine": [mine, 0.7], "other": [0.6, 0.5]}, name=name)
    main, same, other = (study_of(user.folder / "results" / name, "mine") for name in "aab")
    assert setup.differences(same, main) == []
    assert len(said := setup.differences(other, main)) == 1 and "another score" in said[0]


def test_fifty_rivals_on_a_hundred_datasets_fit_the_page(user, no_figures):
    user("paper", RESULTS / "leaderboard", "--control=akmeans", "--metric=auc", "--no-pdf")
    text = pages(user.folder / "paper", r"\documentclass{article}")
    mean = Scores.of(read_results(RESULTS / "leaderboard"), "auc").means["none", "akmeans"].estimate
    assert f"{mean:.3f}" in " ".join(text[:2]) and "26 sources" in text[0] and "zoo-3" in " ".join(text[-3:])


def test_labels_stay_text(user):
    store(user, {(d, "in-fold", r, HOSTILE[1]): [0.5 + len(r) / 1000, 0.6] for d in HOSTILE for r in HOSTILE})
    program("pdflatex")
    done = user("paper", "results/e", "--control", HOSTILE[0], "--width=12")
    assert "pdflatex cannot print" in done.stderr and done.stdout == "paper/main.pdf\n"
    text = unwrapped(subprocess.check_output([program("pdftotext"), "paper/main.pdf", "-"], text=True))
    assert r"\input{/dev/null} 50% $x" in text and "[U+4E0D]" in text and "??" not in text
    assert sorted(path.name for path in user.folder.iterdir()) == ["paper", "results"]
    assert all(re.fullmatch(r"[a-z0-9./-]+", name) for name in contents(user.folder / "paper"))


def test_the_setup_of_one_dataset_with_tuning_and_costs(study, user, monkeypatch):
    monkeypatch.setenv("PATH", "")
    done = user("paper", study("costs"), "--control=rus")
    assert "pdflatex is not installed" in done.stderr and done.stdout == "paper/main.tex\n"
    text = unwrapped(
        b" ".join(each for name, each in contents(user.folder / "paper").items() if ".tex" in name).decode()
    )
    for part in (
        r"hold-out of 25\%",
        "$[0, 1]$",
        "master seed 7",
        "negative costs 50",
        "nadeau2003",
        "lower is better",
    ):
        assert part in text
    assert not re.search("Wilcoxon|Friedman|UCI|leak", text)
    costs = study_of(study("costs"), "rus", "cost")
    settings = " ".join(str(row[1]) for row in setup.parameters_table([costs]).rows)
    assert (
        "tuned over {1, 3}; grid search for the best AP" in settings
        and "threshold tuned for the best Cost" in settings
    )
    means = [row[1] for row in tables.main_table(costs).rows[1:3]]
    assert [each.mark for each in sorted(means, key=lambda each: each.value)] == ["best", ""]


def test_leaks_warnings_and_copies_are_said_in_the_setup_and_with_every_result(no_figures):
    results = read_results(RESULTS / "ecfcm")
    results.run.datasets[0].warnings, results.run.datasets[0].copies_across = (
        ["Column paid gives it away."],
        37,
    )
    for protocol in ("in-fold", "before-split"):
        files = Writer([Study(Scores.of(results, "auc", protocol), "fcm")], Manuscript(), print).files()
        assert b"paid gives it away" in files["setup.tex"] and b"37 in" in files["setup.tex"]
        for name in {name for name in files if "tables/" in name} - {
            "tables/datasets.tex",
            "tables/parameters.tex",
        }:
            assert b"copies" in files[name] and (b"leaks" in files[name]) == (protocol == "before-split")
        assert (b"leaks" in files["setup.tex"]) == (protocol == "before-split")


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--control=fmc"], "no method or resampler"),
        ([], "--control is needed"),
        (["--control=fcm", "--rope=5"], "--rope 5"),
    ],
)
def test_refusals_write_nothing(user, flags, message):
    assert message in user.refused("paper", RESULTS / "ecfcm", *flags)
    assert not list(user.folder.iterdir())


def test_a_second_run_keeps_edits_and_offers_the_new_text_beside_them(tmp_path):
    said = []
    write_folder(
        tmp_path, dict.fromkeys(["same.tex", "changed.tex", "plain.tex", "old.tex", "kept.tex"], b"1"), print
    )
    edits = dict.fromkeys(["same.tex", "changed.tex", "kept.tex", "notes.txt"], b"mine")
    for name, content in edits.items():
        (tmp_path / name).write_bytes(content)
    second = {"same.tex": b"1", "changed.tex": b"2", "plain.tex": b"2"}
    for _ in range(2):
        write_folder(tmp_path, second, said.append)
        assert contents(tmp_path) | {MANIFEST: 0} == edits | {
            "plain.tex": b"2",
            "changed.tex.new": b"2",
            MANIFEST: 0,
        }
    (tmp_path / "changed.tex.new").unlink()
    write_folder(tmp_path, second, said.append)
    assert sum(line.startswith("warning: changed.tex") for line in said) == 2
    assert contents(tmp_path).keys() == {*edits, "plain.tex", MANIFEST}


@pytest.mark.parametrize("name", ["main.tex", "main.pdf", "tables"])
def test_someone_elses_file_stops_everything(tmp_path, name):
    (tmp_path / name).write_bytes(b"mine")
    with pytest.raises(InputError, match=name):
        write_folder(tmp_path, {"main.tex": b"2", "tables/a.tex": b"2"}, print)
    assert contents(tmp_path) == {name: b"mine"}


def test_the_rerun_config_finds_the_data_by_its_place_and_hash(study, user):
    """Another data.csv lies in the current folder, and the original code is gone."""
    shutil.copytree(study("costs").parents[1], user.folder, dirs_exist_ok=True)
    (user.folder / "data.csv").write_text((user.folder / "sub/data.csv").read_text().replace("1", "2"))
    results, said = read_results(user.folder / "results/costs"), []
    write_folder(user.folder / "paper", rerun_files([results], user.folder / "paper", said.append), print)
    user.write("sub/mine.py", "edited = True")
    user("run", "paper/rerun/config.yaml", "--out=again", "--jobs=1")
    assert not said and user.stored("again/costs")["scores.csv"] == user.stored("results/costs")["scores.csv"]
    (user.folder / "sub/data.csv").unlink()
    assert list(rerun_files([results], user.folder / "paper", said.append)) == ["rerun/config.yaml"]
    assert "mine.py" in said[0] and "data.csv" in said[0]
