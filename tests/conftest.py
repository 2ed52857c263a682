import os

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "suchas", derandomize=True, deadline=None, database=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("suchas")

PROVIDER_PREFIXES = ("SUCHAS_", "BRAVE_", "SERPER_", "SEARXNG_")


@pytest.fixture(autouse=True, scope="session")
def no_user_settings(tmp_path_factory):
    """No test, and no fixture of any scope, sees the developer's keys, settings or cache."""
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith(PROVIDER_PREFIXES)]:
            patch.delenv(name)
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
        patch.setenv("XDG_STATE_HOME", str(tmp_path_factory.mktemp("state")))
        yield


@pytest.fixture(autouse=True)
def empty_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
        yield
