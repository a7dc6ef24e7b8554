"""Outside programs that some tests need."""

import os

import pytest


def require(found, name):
    """Skip the test if the program was not `found`; but fail where, as in CI, nothing may be skipped."""
    if not found:
        (pytest.fail if os.environ.get("GRIDWRIGHT_REQUIRE_TOOLS") else pytest.skip)(f"{name} is not installed")
