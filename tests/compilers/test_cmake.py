"""A patched CMake project builds for AMD with its switch, and as before without it."""

import pytest

from tests import porting
from tests.compilers.test_edits import run
from tests.services import program

MODERN = """cmake_minimum_required(VERSION 3.21)
project(app LANGUAGES C CXX CUDA)
find_package(CUDAToolkit REQUIRED)
set(CMAKE_CUDA_FLAGS "--use_fast_math -gencode arch=compute_80,code=sm_80 -Xcompiler=-fPIC,-DONE")
add_library(app STATIC a.cu host.c)
target_compile_options(app PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:--extended-lambda -DTWO>)
target_compile_features(app PRIVATE cuda_std_14)
target_link_libraries(app PRIVATE CUDA::cudart)
"""
OLD = """cmake_minimum_required(VERSION 3.5)
project(app)
add_compile_options(-Wall -Werror)
find_package(CUDA REQUIRED)
list(APPEND CUDA_NVCC_FLAGS -lineinfo -Xptxas -v --compiler-options -DONE)
cuda_add_library(app a.cu host.c OPTIONS -arch=sm_80 -DTWO)
find_library(RUNTIME cudart HINTS /usr/local/cuda/lib64 REQUIRED)
target_link_libraries(app ${CUDA_LIBRARIES} ${RUNTIME})
"""
PROJECT = {
    "a.cu": "#if !ONE || !TWO\n#error\n#endif\n__global__ void k() { int unused; }\n",
    "host.c": "#include <cuda_runtime.h>\nvoid drop(void *p) { cudaFree(p); }\n",
}


@pytest.mark.parametrize("script", [MODERN, OLD])
def test_cmake_builds_for_amd_with_its_switch(tmp_path, hipcc, script):
    porting.write_files(tmp_path / "app", {"CMakeLists.txt": script, **PROJECT})
    porting.port(tmp_path / "app")
    # CMake wants clang itself, and an installation of ROCm around it.
    rocm, clang = tmp_path / "rocm", hipcc.parent / "clang"
    language = "add_library(hip-lang::device INTERFACE IMPORTED)\n"
    porting.write_files(
        rocm, {"lib/cmake/hip-lang/hip-lang-config.cmake": language, "lib/libamdhip64.so": ""}
    )
    (rocm / "include").symlink_to(hipcc.parent / "rocm-7.1/include")
    options = {
        "USE_HIP": "ON",
        "CMAKE_HIP_COMPILER": clang / "bin/clang++",
        "CMAKE_HIP_COMPILER_ROCM_ROOT": rocm,
        "CMAKE_HIP_FLAGS": f"--rocm-path={rocm} --hip-version=7.1.0 "
        f"--rocm-device-lib-path={clang}/lib/amdgcn/bitcode",
        "CMAKE_TRY_COMPILE_TARGET_TYPE": "STATIC_LIBRARY",
    }
    cmake = program("cmake")
    run(tmp_path, cmake, "-Sapp", "-Bbuild", *(f"-D{name}={v}" for name, v in options.items()))
    run(tmp_path, cmake, "--build", "build")
    assert b"gfx942" in (tmp_path / "build/libapp.a").read_bytes()


def test_cmake_gives_nvcc_the_same_commands_by_default(tmp_path, nvcc):
    def commands(build):
        compiler = f"-DCMAKE_CUDA_COMPILER={nvcc.parent}/cuda/bin/nvcc"
        export = "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON"
        run(tmp_path, program("cmake"), "-Sapp", f"-B{build}", compiler, export)
        return (tmp_path / build / "compile_commands.json").read_text().replace(f"/{build}", "")

    porting.write_files(tmp_path / "app", {"CMakeLists.txt": MODERN, **PROJECT})
    before = commands("before")
    porting.port(tmp_path / "app")
    assert commands("patched") == before
