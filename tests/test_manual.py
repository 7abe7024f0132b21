import re

import pytest

import imbbench
from docs.refresh import BLOCK, TABLES, audits, pages, refreshed
from imbbench.config.schema import ClassifierEntry, Config, DatasetEntry
from imbbench.data.options import ReadOptions
from tests.support import ROOT

PAGES_WITH_TABLES = [path for path in pages() if "<!-- results" in path.read_text("utf-8")]


@pytest.mark.parametrize("path", PAGES_WITH_TABLES, ids=lambda path: path.stem)
def test_tables_show_the_committed_results(path):
    page = path.read_text("utf-8")
    emptied, n_tables = BLOCK.subn(r"<!-- results: \1 --><!-- end -->", page)
    assert n_tables == page.count("<!-- results") == page.count("<!-- end"), "a marker is misspelt"
    assert emptied != page
    assert refreshed(emptied) == page, "run `make docs`"


def test_every_generated_table_is_in_the_manual():
    shown = {block[1] for path in PAGES_WITH_TABLES for block in BLOCK.finditer(path.read_text("utf-8"))}
    assert {marker.split()[0] for marker in shown} == set(TABLES)
    assert shown >= {f"claims {paper}" for paper in audits()}


def test_every_link_leads_somewhere():
    for path in pages():
        for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", path.read_text("utf-8")):
            if file.startswith("gallery/"):  # These are drawn for the site, whose strict build checks them.
                continue
            target = path.parent / file if file else path
            assert target.exists(), f"{path}: {file}"
            if anchor:
                headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
                assert anchor in {re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings}, path


@pytest.mark.parametrize("model", [Config, ClassifierEntry, DatasetEntry, ReadOptions])
def test_every_config_key_is_described(model):
    manual = "".join((ROOT / "docs" / name).read_text("utf-8") for name in ("config.md", "data.md"))
    keys = [field.alias or name for name, field in model.model_fields.items()]
    assert [key for key in keys if f"`{key}`" not in manual and f"{{{key}:" not in manual] == []


@pytest.mark.parametrize("page", ["python.md", "methods.md"])
def test_the_example_flags_mostly_rare_rows(page, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    (example,) = re.findall(r"```python\n(.*?)```", (ROOT / "docs" / page).read_text("utf-8"), re.DOTALL)
    exec(example, names := {})
    data = names["data"]
    is_flagged = (
        names["is_flagged"] if "is_flagged" in names else names["model"].predict_proba(data.X)[:, 1] > 0.15
    )
    assert names.get("y_new", data.y)[is_flagged].mean() > 2 * data.y.mean()


def test_the_reference_covers_the_api():
    documented = re.findall(
        r"^::: imbbench\.(\w+)$", (ROOT / "docs/python.md").read_text("utf-8"), re.MULTILINE
    )
    assert {*documented, "methods"} == set(imbbench.__all__)
