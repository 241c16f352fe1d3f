"""Which language a file is in, from its name alone."""

import re

BUILD_LANGUAGES = frozenset({"cmake", "make", "meson", "bazel"})

_BY_EXTENSION = {
    extension: language
    for language, extensions in {
        "c": "c",
        "cpp": "cc cpp cxx c++ h hh hpp hxx h++ inl inc ipp tpp tcc txx icc ixx cppm hu hcu",
        "cuda": "cu cuh cuhpp cuinl cu_inl cuknl tcu",
        "hip": "hip",
        "python": "py pyw",
        "cython": "pyx pxd pxi",
        "notebook": "ipynb",
        "cmake": "cmake",
        "make": "mk mak make",
        "bazel": "bzl bazel bazelrc",
        "autoconf": "ac m4",
        "msbuild": "vcxproj",
        "dockerfile": "dockerfile containerfile",
        "yaml": "yaml yml",
        "terraform": "tf tfvars hcl nomad",
        "shell": "sh bash zsh ksh csh slurm sbatch sl pbs lsf job",
        "batch": "bat cmd ps1",
        "fortran": "f90 f95 f03 f08 f18 fypp cuf",
        "fortran-fixed": "f for f77 ftn",
        "rust": "rs",
        "go": "go",
        "julia": "jl",
        "ptx": "ptx",
        "gpu-binary": "cubin fatbin optixir",
        "engine": "engine trt",
        "plan": "plan",
        "library": "so dll pyd",
    }.items()
    for extension in extensions.split()
}

_BY_NAME = {
    "cmakelists.txt": "cmake",
    "makefile": "make",
    "gnumakefile": "make",
    "makefile.am": "make",
    "makevars": "make",
    "meson.build": "meson",
    "pyproject.toml": "pyproject",
    "pipfile": "pyproject",
    "pixi.toml": "pyproject",
    "setup.cfg": "setup-cfg",
    "poetry.lock": "lock",
    "uv.lock": "lock",
    "pdm.lock": "lock",
    "pylock.toml": "lock",
    "pipfile.lock": "lock",
    "pixi.lock": "lock",
    "conda-lock.yml": "lock",
    "conanfile.txt": "cpp-packages",
    "vcpkg.json": "cpp-packages",
    "cargo.toml": "cargo",
    "go.mod": "go",
    "project.toml": "julia-project",
    "jenkinsfile": "shell",
    "slurm.conf": "shell",
    "gres.conf": "shell",
    "devcontainer.json": "devcontainer",
    ".devcontainer.json": "devcontainer",
    ".gitmodules": "gitmodules",
}

_TEMPLATE_SUFFIXES = {"in", "j2", "jinja", "jinja2", "tpl", "tmpl", "template"}
_DOCUMENTS = {"md", "rst", "html", "json", "png", "log", "dockerignore", "patch", "diff"}
_REQUIREMENTS_SUFFIXES = {"txt", "in", "pip", "lock"}
_REQUIREMENTS = re.compile(r"(?:requirements|constraints|(?:^|[/_.-])reqs)[^/]*(?:/[^/]+)?\.\w+$")
_VERSIONED_LIBRARY = re.compile(r"\.so(?:\.\d+)+$")


def language_of(path: str) -> str | None:
    """The language that a file's name shows, in any letter case."""
    original = path.rpartition("/")[2]
    name = original.lower()
    stem, dot, extension = name.rpartition(".")
    if name in _BY_NAME:
        return _BY_NAME[name]
    if original in ("BUILD", "WORKSPACE"):
        return "bazel"
    if dot and extension in _TEMPLATE_SUFFIXES and (language := language_of(stem)):
        return language
    if extension in _REQUIREMENTS_SUFFIXES and _REQUIREMENTS.search(path[-200:].lower()):
        return "requirements"
    # Makefile.inc is no C++ header, but dockerfile.py is Python.
    if name.startswith(("makefile.", "make.")) and extension in ("inc", "h"):
        return "make"
    if dot and extension in _BY_EXTENSION:
        return _BY_EXTENSION[extension]
    if extension in _DOCUMENTS:
        return None
    if name.startswith(("dockerfile", "containerfile")):
        return "dockerfile"
    if name.startswith(("makefile.", "makefile_", "makefile-")):
        return "make"
    return "library" if _VERSIONED_LIBRARY.search(name) else None


def may_read(path: str) -> bool:
    """False where the name alone shows that the bytes are not worth loading.

    A file with no extension may be a script, which only its first line can show.
    """
    return language_of(path) is not None or "." not in path.rpartition("/")[2]
