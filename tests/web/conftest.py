import pytest

from benchmarks.served import served


@pytest.fixture(scope="package")
def address():
    with served("--jobs", "3", "--memory-limit", "1G") as playground:
        yield playground
