"""`imbbench datasets FILE`."""

import pytest
from click.testing import CliRunner

from imbbench.cli import main


def shown(*arguments, status=0):
    result = CliRunner().invoke(main, ["datasets", *map(str, arguments)])
    assert result.exit_code == status, result.output
    return " ".join(result.output.split())


def test_it_shows_what_would_be_read_under_the_flags(tmp_path):
    path = tmp_path / "loans.csv"
    rows = (f"{n},2024-01-{n % 28 + 1:02},{'' if n < 12 else n % 7},{n < 15},EU\n" for n in range(100))
    path.write_text("id,day,income,late,area\n" + "".join(rows))
    text = shown(path, "--target", "late")
    for part in (
        "100 rows and 3 features",
        "column 'late'",
        "positive class is 'True', with 15 rows (15.0%)",
        "day date 0 2024-01-01 to 2024-01-28",
        "income number 12 0 to 6",
        "area category 0 'EU'",
        "Left out 'id'",
    ):
        assert part in text


def test_flags_apply_to_a_bundled_dataset_too():
    assert "214 rows and 8 features" in shown("Glass2", "--drop", "RI")


@pytest.mark.parametrize(
    ("arguments", "message"), [(["absent.csv"], "no such file"), (["--time", "t"], "--time applies to one")]
)
def test_bad_input_is_explained(arguments, message):
    assert message in shown(*arguments, status=2)
