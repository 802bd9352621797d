import os
import tempfile

import pytest
from hypothesis import configuration, settings

from backends import BACKENDS, load

os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")
os.environ.setdefault("JAX_ENABLE_X64", "1")

_storage = tempfile.TemporaryDirectory()
configuration.set_hypothesis_home_dir(_storage.name)
settings.register_profile(
    "psikern",
    max_examples=12 * int(os.environ.get("PSIKERN_TEST_REPEAT", "1")),
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=["too_slow", "differing_executors"],
)
settings.load_profile("psikern")


@pytest.fixture(scope="session", params=BACKENDS)
def backend(request):
    return load(request.param)


@pytest.fixture(scope="session", params=["torch-cpu", "torch-cuda"])
def torch_backend(request):
    return load(request.param)


@pytest.fixture(scope="session", params=["jax-cpu", "jax-cuda"])
def jax_backend(request):
    return load(request.param)
