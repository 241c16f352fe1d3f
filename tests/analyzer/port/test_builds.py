"""The switch is off by default, and then every command is as it was."""

import runpy
import subprocess
import sys
from types import SimpleNamespace

import pytest

from tests import porting
from tests.services import program

KERNEL = "#include <cuda_runtime.h>\n__global__ void k() {}\n"


def commands(folder, *options):
    make = [program("make"), "-n", "--no-print-directory", *options]
    return subprocess.run(make, cwd=folder, check=True, capture_output=True, text=True).stdout


def script(folder):
    return f"bash '{folder}/offramp/hipcc.sh' --offload-arch=gfx942"


@pytest.mark.parametrize(
    ("makefile", "expected"),
    [
        ("all:\n\tnvcc -arch=sm_70 a.cu -lcublas -lm", "-arch=sm_70 a.cu -lhipblas -lm"),
        ("CUDA ?= /opt/x\nNVCC = $(CUDA)/bin/nvcc -g\nall:\n\t@$(NVCC) a.cu", "-g a.cu"),
        ("NVCC := $(shell which nvcc 2>/dev/null)\nall:\n\t$(NVCC) -dc a.cu", "-dc a.cu"),
        ('NVCC = "$(shell which nvcc)"\nall:\n\t$(NVCC) a.cu', "a.cu"),
        ('all:\n\t"$(CUDA)/bin/nvcc" a.cu', "a.cu"),
        ("F = -g \\\n  -lcufft # -lcuda\nall:\n\tnvcc $(F) a.cu", "-g -lhipfft a.cu"),
        ("all:\n\tnvcc $(if $(OLD),-lcurand,-lcufft) a.cu", "-lhipfft a.cu"),
        ("all:\n\tnvcc -L/usr/local/cuda/lib64 a.cu", "-L/opt/rocm/lib a.cu"),
    ],
)
def test_make_builds_for_either_vendor(tmp_path, monkeypatch, makefile, expected):
    for name in ("HIP_ARCH", "ROCM_PATH"):
        monkeypatch.delenv(name, raising=False)
    porting.write_files(tmp_path, {"Makefile": makefile + "\n", "a.cu": KERNEL})
    before = commands(tmp_path)
    porting.port(tmp_path)
    assert commands(tmp_path) == commands(tmp_path, "USE_HIP=0") == before
    assert commands(tmp_path, "USE_HIP=1").split() == f"{script(tmp_path)} {expected}".split()


def test_make_gives_the_host_compiler_rocms_headers(tmp_path):
    makefile = "CXX = g++\nall:\n\tnvcc -c a.cu\n\t$(CXX) main.cpp a.o -lcudart"
    porting.write_files(tmp_path, {"Makefile": makefile, "a.cu": KERNEL})
    before = commands(tmp_path)
    porting.port(tmp_path)
    assert commands(tmp_path) == before
    assert commands(tmp_path, "USE_HIP=1", "ROCM_PATH=/r").splitlines() == [
        f"{script(tmp_path)} -c a.cu",
        "g++ -D__HIP_PLATFORM_AMD__ -I/r/include main.cpp a.o -lamdhip64",
    ]


def test_options_in_another_makefile_need_no_edit(ported, tmp_path):
    options = "F = -gencode arch=compute_80,code=sm_80 --use_fast_math\n"
    makefile = "include options.mk\nall:\n\tnvcc $(F) a.cu\n"
    done = ported({"options.mk": options, "Makefile": makefile, "a.cu": KERNEL})
    assert done["options.mk"] == options
    assert any(file.findings for file in done.report.files if file.path == "options.mk")
    assert porting.left(done.report) == porting.left(porting.plan(tmp_path)[0]) == []


def test_the_script_is_written_only_for_a_build_that_runs_nvcc(ported):
    lists = "project(a)\nfind_package(CUDA)\n"
    assert "offramp/hipcc.sh" not in ported({"CMakeLists.txt": lists, "a.cu": KERNEL}).files
    custom = "add_custom_target(a COMMAND ${CUDA_NVCC_EXECUTABLE} -ptx a.cu)\n"
    assert "offramp/hipcc.sh" in ported({"more.cmake": custom}).files


def test_make_keeps_other_tools_options_and_its_messages(ported):
    kept = "pack:\n\techo nvcc -lcublas\n\tgzip -dc a.gz\n\tclang -arch x86_64 a.c\nnvcc: pack\n"
    assert ported({"Makefile": f"all:\n\tnvcc a.cu\n{kept}", "a.cu": KERNEL})["Makefile"].endswith(
        kept
    )


def test_a_library_with_no_counterpart_is_left_and_listed(ported):
    result = ported({"Makefile": "all:\n\tnvcc a.cu -lcudnn -lcurand\n", "a.cu": KERNEL})
    findings = result.report.files[0].findings
    assert {f.symbol: f.patch for f in findings} == {"-lcudnn": None, "-lcurand": "safe"}


def test_cmake_gets_the_module_before_it_needs_it(ported):
    top = "cmake_minimum_required(VERSION 3.18)\nproject(app CXX) # CUDA\nadd_subdirectory(gpu)\n"
    gpu = "project(CUDA LANGUAGES CUDA)\nFIND_PACKAGE(CUDAToolkit REQUIRED)\n"
    result = ported({"CMakeLists.txt": top, "gpu/CMakeLists.txt": gpu, "gpu/a.cu": KERNEL})
    include = "include(${CMAKE_CURRENT_LIST_DIR}/%sofframp/hip.cmake)\n"
    assert result["CMakeLists.txt"] == top.replace("add_sub", include % "gpu/" + "add_sub")
    assert result["gpu/CMakeLists.txt"] == (
        include % ""
        + "project(CUDA LANGUAGES ${GPU_LANGUAGE})\nfind_gpu_package(CUDAToolkit REQUIRED)\n"
    )


def test_a_module_of_the_projects_own_is_not_taken_for_the_patchs(ported):
    lists = "if(AMD)\nproject(a HIP)\ninclude(cmake/hip.cmake)\nelse()\nproject(a CUDA)\nendif()\n"
    files = {"CMakeLists.txt": lists, "cmake/hip.cmake": "find_package(hip)\n", "a.cu": KERNEL}
    assert ported(files)["CMakeLists.txt"] == lists


def test_a_module_of_the_projects_own_does_not_keep_the_patchs_out(ported):
    lists = "project(a CUDA)\ninclude(cmake/hip.cmake)\n"
    done = ported({"CMakeLists.txt": lists, "cmake/hip.cmake": "\n", "a.cu": KERNEL})
    assert done["CMakeLists.txt"].startswith("include(${CMAKE_CURRENT_LIST_DIR}/offramp/hip.cmake)")


@pytest.mark.parametrize(
    ("build", "text"),
    [("Makefile", "all:\n\tnvcc a.cu\n"), ("CMakeLists.txt", "project(a CUDA)\n")],
)
def test_a_build_whose_sources_all_have_a_hip_version_gets_no_switch(ported, build, text):
    host = "#include <cuda_runtime.h>\nint main() { cudaFree(0); }\n"
    done = ported({build: text, "a.cu": KERNEL, "a.hip": "\n", "main.cpp": host})
    assert (done[build], done["a.cu"]) == (text, KERNEL)
    assert done["main.cpp"] != host


def test_cmake_gets_the_module_in_whichever_branch_names_the_project(ported):
    lists = "if(A)\n{}project(a {})\nelse()\nproject(b C){}\nendif()\n"
    include = "include(${CMAKE_CURRENT_LIST_DIR}/offramp/hip.cmake)"
    done = ported({"CMakeLists.txt": lists.format("", "CUDA", ""), "a.cu": KERNEL})
    assert done["CMakeLists.txt"] == lists.format(f"{include}\n", "${GPU_LANGUAGE}", f"\n{include}")


@pytest.mark.parametrize(
    ("command", "is_a_language"),
    [
        ("check_compiler_flag({} -lineinfo HAS_IT)", True),
        ("set(MY_LANGUAGES CXX {})", True),
        ("set(BACK_ENDS OpenMP {})", False),
        ("list({})", False),
    ],
)
def test_cmake_changes_cuda_only_where_it_names_a_language(ported, command, is_a_language):
    lists = f"project(a CUDA)\n{command.format('CUDA')}\n"
    expected = command.format("${GPU_LANGUAGE}" if is_a_language else "CUDA")
    assert expected in ported({"CMakeLists.txt": lists, "a.cu": KERNEL})["CMakeLists.txt"]


def test_a_build_that_is_beyond_the_patch_is_told_what_to_add(ported):
    meson = "project('a', 'cuda')\n"
    result = ported({"meson.build": meson, "a.cu": "#include <cublas_v2.h>\n" + KERNEL})
    assert result["meson.build"] == meson
    [note] = result.report.patch_notes
    for part in ("meson.build", "hipcc -x hip --offload-arch=gfx942", "-lhipblas"):
        assert part in note


SETUP = """from torch.utils.cpp_extension import CUDAExtension
flags = ["-O3", "--use_fast_math", "-U__CUDA_NO_HALF_OPERATORS__", "-Xcompiler", "-fPIC,-Wall"]
flags += ["-gencode", "arch=compute_80,code=sm_80", "--fmad=false", "-std=c++14"]
options = CUDAExtension("größe", ["a.cu"], extra_compile_args={"cxx": ["-g"], "nvcc": flags})
"""


FORGIVING = [
    "-fno-strict-aliasing",
    "-fno-strict-return",
    "-Xclang",
    "-no-enable-noundef-analysis",
]


@pytest.fixture
def run_setup(tmp_path, monkeypatch):
    """Runs setup.py, where each of PyTorch's builders returns the options that it was given."""

    def run(hip):
        def build(*_, extra_compile_args=None, extra_cuda_cflags=None, **__):
            return extra_compile_args or extra_cuda_cflags

        torch = SimpleNamespace(version=SimpleNamespace(hip=hip))
        monkeypatch.setitem(sys.modules, "torch", torch)
        tools = SimpleNamespace(CUDAExtension=build, load=build)
        monkeypatch.setitem(sys.modules, "torch.utils.cpp_extension", tools)
        return runpy.run_path(tmp_path / "setup.py")

    return run


def test_an_extensions_options_are_translated_only_on_rocm(ported, run_setup):
    code = KERNEL + "void drop(void *p) { cudaFree(p); }\n"
    result = ported({"setup.py": SETUP, "a.cu": code})
    assert result.files.keys() == {"setup.py", "a.cu"}
    assert result["a.cu"] == code
    on_rocm = ["-O3", "-U__HIP_NO_HALF_OPERATORS__", "-fPIC", "-Wall", "-ffp-contract=off"]
    on_rocm += ["-std=c++17", *FORGIVING]
    assert run_setup("6.4")["options"] == {"cxx": ["-g"], "nvcc": on_rocm}
    names = run_setup(None)
    assert names["options"] == {"cxx": ["-g"], "nvcc": names["flags"]}


@pytest.mark.parametrize(
    ("call", "on_rocm"),
    [
        ('CUDAExtension("ä", ["a.cu"])', {"nvcc": FORGIVING}),
        ('CUDAExtension("a", (["a.cu"])  # a, b\n)', {"nvcc": FORGIVING}),
        ('CUDAExtension(\n    "a",\n    ["a.cu"],\n)', {"nvcc": FORGIVING}),
        ('CUDAExtension(name="a", sources=(["a.cu"]),)', {"nvcc": FORGIVING}),
        (
            'CUDAExtension("a", ["a.cu"], extra_compile_args=["-g"])',
            {"cxx": ["-g"], "nvcc": ["-g", *FORGIVING]},
        ),
        ('own(extra_compile_args=["-g"])', {"nvcc": ["-g", "-O3", *FORGIVING]}),
        ('load("a", ["a.cu"])', FORGIVING),
        ('load("a", ["a.cu"], extra_cuda_cflags=("-g",))', ["-g", *FORGIVING]),
    ],
)
def test_only_the_gpus_compiler_is_told_to_forgive(ported, run_setup, tmp_path, call, on_rocm):
    setup = "import json, io\nfrom torch.utils.cpp_extension import CUDAExtension, load\n"
    setup += "def own(extra_compile_args):\n    more = {'nvcc': extra_compile_args + ['-O3']}\n"
    setup += "    return CUDAExtension('a', ['a.cu'], extra_compile_args=more)\n"
    setup += f"json.load(io.StringIO('1'))\noptions = {call}\n"
    (tmp_path / "setup.py").write_text(setup)
    before = run_setup(None)["options"]
    ported({"a.cu": KERNEL})
    assert run_setup("6.4")["options"] == on_rocm
    assert run_setup(None)["options"] in (before, before or [])


def test_an_extension_whose_options_come_from_elsewhere_is_told_what_to_add(ported):
    loader = "import torch.utils.cpp_extension as tools\n"
    loader += "def plugin(name, **more):\n    return tools.load(name, **more)\n"
    result = ported({"loader.py": loader, "ops/a.cu": KERNEL})
    assert (result["loader.py"], result["ops/a.cu"]) == (loader, KERNEL)
    [note] = [note for note in result.report.patch_notes if "Add by hand to loader.py" in note]
    assert " ".join(FORGIVING) in note


def test_a_script_keeps_its_own_gpu_options(ported):
    setup = "gpu_options = {}\n" + SETUP
    result = ported({"setup.py": setup, "a.cu": KERNEL})
    assert result["setup.py"] == setup
    assert any("Add by hand to setup.py" in note for note in result.report.patch_notes)


def test_an_extension_for_the_cpu_is_left_alone(ported):
    loader = "from torch.utils.cpp_extension import load\nload('a', ['a.cpp'])\n"
    result = ported({"loader.py": loader, "a.cpp": "int one() { return 1; }\n"})
    assert result["loader.py"] == loader
    assert not result.report.patch_notes


def test_an_extension_that_needs_only_a_mark_gets_no_header(ported):
    code = KERNEL + "float2 operator*(float2 a, float2 b);\n"
    assert ported({"setup.py": SETUP, "a.cu": code}).files.keys() == {
        "setup.py",
        "a.cu",
        "offramp/macros.h",
    }


def test_an_extension_gets_the_header_for_what_pytorch_misses(ported):
    code = KERNEL + "__device__ int f(int a) { return __shfl_sync(0xffffffff, a, 0); }\n"
    code += "void drop(void *p) { cudaFree(p); }\n"
    result = ported({"setup.py": SETUP, "a.cu": code})
    assert result["a.cu"] == code.replace("<cuda_runtime.h>", '"offramp/compat.h"')
    assert "cudaFree" not in result["offramp/compat.h"]


def test_every_build_turns_on_a_port_that_was_begun_by_hand(ported):
    files = {
        "gpu.h": "#if defined(WITH_HIP) && !NO_GPU\n#include <hip/hip_runtime.h>\n#endif\n",
        "a.cu": '#include "gpu.h"\n__global__ void k() {}\n',
        "b.cu": "void wait() { cudaDeviceSynchronize(); }\n",
        "Makefile": "app: a.cu b.cu\n\tnvcc $^\n",
        "CMakeLists.txt": "project(app CUDA)\n",
        "build.sh": "nvcc a.cu b.cu\n",
    }
    done = ported(files)
    assert " -D__HIP_PLATFORM_AMD__ -DWITH_HIP " in done["offramp/hipcc.sh"]
    assert "INTERFACE __HIP_PLATFORM_AMD__ WITH_HIP)" in done["offramp/hip.cmake"]
    assert "-std=c++17 -DWITH_HIP`" in done.report.patch_notes[-1]


def test_a_header_that_an_extension_shares_with_another_build_is_patched(ported):
    files = {"setup.py": SETUP, "shared.cuh": "#include <cuda_runtime.h>\ncudaStream_t stream();\n"}
    files |= dict.fromkeys(("a.cu", "other.cu"), '#include "shared.cuh"\n__global__ void k() {}\n')
    done = ported(files)
    assert done["shared.cuh"].startswith('#include "offramp/compat.h"')
    assert "cudaStream_t" in done["offramp/compat.h"]


def test_only_cxx_sources_whose_own_compiler_sees_thrust_go_to_hips(ported):
    files = {
        "a.cu": KERNEL,
        "sort.h": "#include <thrust/sort.h>\n",
        "sees.cpp": '#include "sort.h"\n',
        "guarded.cpp": '#ifdef __CUDACC__\n#include "sort.h"\n#endif\n',
        "Makefile": "all:\n\tnvcc a.cu sees.cpp guarded.cpp\n",
    }
    done = ported(files)
    assert '\nas_hip="sees.cpp"\n' in done["offramp/hipcc.sh"]
    assert any(note.startswith("sees.cpp: g++ cannot") for note in done.report.patch_notes)
