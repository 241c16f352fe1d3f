"""The compilers that `scripts/compilers` installs. Each fixture is the path of a program."""

import os
import subprocess
from pathlib import Path

import pytest

from tests.porting import write_files
from tests.services import unavailable

CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
FOLDER = Path(os.environ.get("TEST_COMPILERS") or CACHE / "offramp" / "compilers")


def installed(name):
    path = FOLDER / name
    return path if path.exists() else unavailable(f"{name} is missing: run scripts/compilers")


@pytest.fixture(scope="session")
def hipcc():
    """Compiles for gfx942 with HIP 7.1. Set ARCH, or ROCM=6.2, in its environment for others."""
    return installed("hipcc")


@pytest.fixture(scope="session")
def nvcc():
    return installed("nvcc")


@pytest.fixture(scope="session")
def rocm(hipcc, tmp_path_factory):
    """A folder like ROCm's. Its runtime has only what a program needs to start, with no GPU."""
    folder = tmp_path_factory.mktemp("rocm")
    names = (
        "__hipRegisterFatBinary __hipUnregisterFatBinary __hipRegisterFunction __hipRegisterVar "
        "__hipPushCallConfiguration __hipPopCallConfiguration hipLaunchKernel hipFree"
    )
    language = "add_library(hip-lang::device INTERFACE IMPORTED)\n"
    runtime = "".join(f"long {name}() {{ return 0; }}\n" for name in names.split())
    write_files(folder, {"lib/cmake/hip-lang/hip-lang-config.cmake": language, "hip.c": runtime})
    link = ["gcc", "-shared", "-fPIC", "hip.c", "-o", "lib/libamdhip64.so"]
    subprocess.run(link, cwd=folder, check=True)
    (folder / "include").symlink_to(hipcc.parent / "rocm-7.1/include")
    return folder
