"""Every registered method that has a source is cited, and BibTeX reads every entry."""

import re
import subprocess

import pytest

from imbbench.analysis.paper import bibliography
from imbbench.analysis.paper.bibliography import entries, keys_by_method
from imbbench.data.sources.catalogue import climb_entries
from imbbench.methods.registry import CLASSIFIERS, RESAMPLERS
from imbbench.results.read import read_results
from imbbench.results.record import StoredMethod
from tests.support import RESULTS, program

REGISTERED = RESAMPLERS | CLASSIFIERS


def part(name, path, family=None, **more):
    return StoredMethod(name=name, family=family or name, class_path=path, **more)


def test_every_method_is_cited_with_the_year_that_the_registry_gives():
    assert set(keys_by_method()) == set(REGISTERED) - {"none", "shuffle"}
    for name, key in keys_by_method().items():
        # The source of fcm-svm is known only by author and year, so the paper that describes it is cited.
        if (year := re.search(r"\b(19|20)\d\d\b", REGISTERED[name].summary)) and name != "fcm-svm":
            assert year[0] in entries()[key], name


@pytest.mark.parametrize(
    ("method", "title", "keys"),
    [
        (part("SMOTE", "imblearn.over_sampling.SMOTE", imported=True), "SMOTE", ["chawla2002smote"]),
        (part("smote", "mine.SMOTE", imported=True), "smote", []),
        (part("tree", "sklearn.tree.DecisionTreeClassifier"), "CART", ["breiman1984cart"]),
        (part("tree", "sklearn.tree.DecisionTreeClassifier", "oak"), "oak", ["breiman1984cart"]),
        (
            part("svm", "sklearn.svm.SVC", "svm-gmean-threshold"),
            "SVM (G-mean threshold)",
            ["cortes1995support"],
        ),
        (part("Mine", "mine.Mine", imported=True, variant="no-filter"), "Mine (no-filter)", []),
    ],
)
def test_the_class_that_ran_decides_the_name_and_the_source(method, title, keys):
    assert (bibliography.method_title(method.family, method), bibliography.method_keys(method)) == (
        title,
        keys,
    )


def test_datasets_cite_their_collections():
    glass = read_results(RESULTS / "ecfcm").datasets["glass2"]
    assert list(bibliography.dataset_keys(glass)) == ["UCI", "KEEL"]
    for name, cited in ((climb_entries()[0].name, ["OpenML", "CLIMB"]), ("other", ["OpenML"])):
        remote = glass.model_copy(update={"bundled": None, "openml": 1, "family": name})
        assert list(bibliography.dataset_keys(remote)) == cited


def test_bibtex_reads_every_entry_without_a_warning(tmp_path):
    (tmp_path / "all.bib").write_text(bibliography.bibtex([bibliography.cite(*entries())]), "ascii")
    (tmp_path / "all.aux").write_text("\\citation{*}\n\\bibstyle{abbrv}\n\\bibdata{all}\n")
    log = subprocess.check_output([program("bibtex"), "all"], cwd=tmp_path, text=True)
    assert "Warning" not in log
    assert (tmp_path / "all.bbl").read_text().count(r"\bibitem") == len(entries())
