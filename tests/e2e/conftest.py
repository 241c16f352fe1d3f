import pytest


@pytest.fixture(params=["offramp", "team_offramp"])
def instance(request):
    """An instance in each mode."""
    return request.getfixturevalue(request.param)
