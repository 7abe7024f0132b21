import pytest

from imbbench import InputError, load_dataset


@pytest.fixture
def load(tmp_path):
    """Load text or bytes as a file."""

    def load(content, name="table.csv", **options):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return load_dataset(path, **options)

    return load


@pytest.fixture
def refusal(load):
    """The message with which text or bytes are refused."""

    def refusal(content, name="table.csv", **options):
        with pytest.raises(InputError) as raised:
            load(content, name, **options)
        return str(raised.value)

    return refusal
