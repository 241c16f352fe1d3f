"""A patched CMake project builds for AMD with its switch, and as before without it."""

import pytest

from tests import porting
from tests.compilers import test_make
from tests.compilers.running import run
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
INHERITED = """cmake_minimum_required(VERSION 3.5)
project(app)
find_package(CUDA REQUIRED)
set(CMAKE_CXX_FLAGS "-D ONE -std=c++11 -fmax-errors=3")
set(CUDA_NVCC_FLAGS "-keep -t 4 -Werror all-warnings")
set_source_files_properties(a.cu PROPERTIES COMPILE_FLAGS "-maxrregcount=32 -DTWO")
cuda_add_library(app a.cu host.c)
"""
BY_COMPILER = """cmake_minimum_required(VERSION 3.21)
project(app LANGUAGES C CUDA)
include_directories("${CMAKE_CUDA_TOOLKIT_INCLUDE_DIRECTORIES}")
if(${CMAKE_CUDA_COMPILER_ID} STREQUAL NVIDIA)
  add_compile_options($<$<COMPILE_LANGUAGE:CUDA>:--disable-warnings> -DONE)
endif()
add_library(app a.cu host.c)
target_compile_definitions(app PRIVATE $<$<COMPILE_LANG_AND_ID:CUDA,NVIDIA>:TWO>)
"""
CUSTOM = """cmake_minimum_required(VERSION 3.5)
project(app)
find_package(CUDA REQUIRED)
add_custom_target(app ALL COMMAND ${CUDA_NVCC_EXECUTABLE} -arch=sm_80 -DONE -DTWO
                  -lib ${CMAKE_SOURCE_DIR}/a.cu -o libapp.a)
"""
PACKAGES = """cmake_minimum_required(VERSION 3.21)
project(app C CUDA)
find_package(Thrust REQUIRED CONFIG)
find_package(CUB REQUIRED)
find_package(NCCL)
include(FindCUDA/select_compute_arch)
cuda_detect_installed_gpus(GPUS)
link_directories("${CMAKE_CUDA_IMPLICIT_LINK_DIRECTORIES}")
thrust_create_target(Thrust)
add_library(app a.cu host.c)
target_link_libraries(app Thrust CUB::CUB)
if(THRUST_FOUND AND GPUS AND NOT NCCL_FOUND)
  target_compile_definitions(app PRIVATE ONE TWO)
endif()
"""
WRAPPED = """cmake_minimum_required(VERSION 3.5)
project(app)
find_package(CUDA REQUIRED)
cuda_wrap_srcs(app OBJ objects a.cu host.c OPTIONS -DONE -DTWO)
add_library(app host.c ${objects})
cuda_build_clean_target()
"""
MODULES = """cmake_minimum_required(VERSION 3.5)
project(app)
find_package(CUDA REQUIRED)
add_definitions(-DONE)
set(CUDA_NVCC_FLAGS "-arch=sm_80 -DTWO")
cuda_compile_ptx(first a.cu)
CUDA_COMPILE_FATBIN(second a.cu OPTIONS -lineinfo)
add_custom_target(modules ALL DEPENDS ${first} ${second})
"""
SEPARABLE = """cmake_minimum_required(VERSION 3.5)
project(app)
find_package(CUDA REQUIRED)
set(CUDA_SEPARABLE_COMPILATION ON)
cuda_add_library(parts twice.cu)
cuda_add_executable(app main.cu one.c two.cpp OPTIONS -DCALL=twice)
target_link_libraries(app parts /usr/local/cuda/lib64/libcudart.so)
"""
ROUNDABOUT = """cmake_minimum_required(VERSION 3.21)
set(LANGUAGES C CXX)
list(APPEND LANGUAGES CUDA)
project(app ${LANGUAGES})
set(CMAKE_CUDA_FLAGS [[-Xptxas "-v -O3" -DCALL=twice]])
set(CMAKE_CUDA_SEPARABLE_COMPILATION ON)
include_directories(.)
configure_file(twice.cu copy.cu COPYONLY)
add_library(generated OBJECT $<IF:$<BOOL:1>,copy.cu,one.c>)
add_library(passed_on INTERFACE)
target_sources(passed_on INTERFACE $<BUILD_INTERFACE:${CMAKE_SOURCE_DIR}/main.cu>)
add_executable(app one.c two.cpp $<TARGET_OBJECTS:generated>)
target_link_libraries(app passed_on)
set_target_properties(app PROPERTIES LINKER_LANGUAGE CXX)
"""
PROJECT = {
    "a.cu": """#if !ONE || !TWO || __PIE__ || (__HIP_DEVICE_COMPILE__ && !__OPTIMIZE__)
#error
#endif
__device__ __attribute__((error("the store to b was taken to leave a alone"))) void wrong();
__global__ void k(int *a, float *b) {
  *a = 1, *b = 2;
  int unused, loaded = *a;
#ifdef __HIP__
  if (__builtin_constant_p(loaded)) wrong();
#endif
}
""",
    "host.c": "#include <cuda_runtime.h>\nvoid drop(void *p) { cudaFree(p); }\n",
}


@pytest.fixture
def build(tmp_path, hipcc, rocm, monkeypatch):
    """CMake wants clang itself, and an installation of ROCm around it."""
    clang, cmake = hipcc.parent / "clang", program("cmake")
    monkeypatch.setenv("HIPCC", str(hipcc))
    options = {
        "USE_HIP": "ON",
        "CMAKE_HIP_COMPILER": clang / "bin/clang++",
        "CMAKE_HIP_COMPILER_ROCM_ROOT": rocm,
        "CMAKE_HIP_FLAGS": f"--rocm-path={rocm} --hip-version=7.1.0 "
        f"--rocm-device-lib-path={clang}/lib/amdgcn/bitcode",
        "CMAKE_TRY_COMPILE_TARGET_TYPE": "STATIC_LIBRARY",
    }

    def patch_and_build(files):
        porting.write_files(tmp_path / "app", files)
        porting.port(tmp_path / "app")
        run(tmp_path, cmake, "-Sapp", "-Bbuild", *(f"-D{name}={v}" for name, v in options.items()))
        run(tmp_path, cmake, "--build", "build")
        return tmp_path / "build"

    return patch_and_build


@pytest.mark.parametrize("script", [MODERN, OLD, INHERITED, BY_COMPILER, CUSTOM, PACKAGES, WRAPPED])
def test_cmake_builds_optimised_kernels_for_amd_with_its_switch(build, script):
    assert b"gfx942" in (build({"CMakeLists.txt": script, **PROJECT}) / "libapp.a").read_bytes()


def test_cmake_builds_modules_as_code_objects_under_the_same_names(build):
    folder = build({"CMakeLists.txt": MODULES, **PROJECT})
    for name in ("ptx_1_generated_a.cu.ptx", "fatbin_2_generated_a.cu.fatbin"):
        assert b"gfx942" in (folder / f"cuda_compile_{name}").read_bytes()


@pytest.mark.parametrize("script", [SEPARABLE, ROUNDABOUT])
def test_cmake_links_device_code_across_targets(build, rocm, monkeypatch, script):
    monkeypatch.setenv("LD_LIBRARY_PATH", str(rocm / "lib"))
    assert run(build({"CMakeLists.txt": script, **test_make.PROJECT}), "./app") == "3"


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
