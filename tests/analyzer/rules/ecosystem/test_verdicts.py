import pytest


def work(report):
    return [(file.path, f.rule) for file in report.files for f in file.findings if f.is_work]


def test_plain_pytorch_is_portable_to_amd_and_mechanical_for_intel(scan):
    files = {"requirements.txt": "torch\n", "a.py": "import torch\ntorch.ones(4).cuda()\n"}
    assert scan(files).summary.verdict == "portable"
    assert scan(files, "sycl").summary.verdict == "mechanical"


@pytest.mark.parametrize(
    ("files", "is_blocked"),
    [
        ({"a.py": "import natten\n"}, True),
        ({"a.py": "import natten\n", "b.py": "import natten\n"}, True),
        ({"a.py": "try:\n    import natten\nexcept ImportError:\n    natten = None\n"}, False),
        ({"a.py": "def extra():\n    import natten\n"}, False),
        ({"examples/a.py": "import natten\n"}, False),
        ({"a.py": "import natten\n", "natten/__init__.py": ""}, False),
        ({"a.py": "import torch\nif torch.version.cuda:\n    import natten\n"}, False),
    ],
)
def test_a_package_with_no_port_blocks_only_a_project_that_needs_it(scan, files, is_blocked):
    assert (scan(files).summary.verdict == "blocked") == is_blocked


def test_an_undeclared_package_is_charged_at_the_first_import_that_runs(scan):
    guarded = "import torch\nif torch.version.hip is None:\n    import xformers\n"
    files = {"a.py": guarded, "b.py": "import xformers\n", "c.py": "import xformers\n"}
    assert work(scan(files)) == [("b.py", "package-swap")]


def test_a_module_inside_a_package_does_not_hide_the_package_of_its_name(scan):
    files = {"app/__init__.py": "", "app/tensorrt.py": "import tensorrt\n"}
    assert work(scan(files)) == [("app/tensorrt.py", "package-swap")]


def test_requirements_for_rocm_stand_in_for_those_for_cuda(scan):
    files = {"requirements-cuda.txt": "xformers\n", "requirements-rocm.txt": "torch\n"}
    assert work(scan(files)) == []
    assert work(scan(files, "sycl")) == [("requirements-cuda.txt", "package-swap")]


def test_fp8_depends_on_the_gpu(scan):
    files = {"a.py": "import torch\ny = x.to(torch.float8_e4m3fn)\n"}
    hazards = {
        target: [f.hazard for f in scan(files, target).files[0].findings if f.is_work]
        for target in ("mi200", "mi300", "mi350")
    }
    assert hazards == {"mi200": ["slow"], "mi300": ["wrong"], "mi350": []}


def test_a_system_package_on_a_continued_line_is_found(scan):
    files = {
        "Dockerfile": "FROM ubuntu\nRUN apt-get install -y curl \\\n    libcudnn8 \\\n    git\n"
    }
    assert [(f.line, f.rule) for f in scan(files).files[0].findings] == [
        (3, "nvidia-system-package")
    ]


def test_a_fingerprint_survives_reformatting(scan):
    before = "import torch\nnew = torch.cuda.get_device_capability()>=(9,0)\n"
    after = "import torch\n\n\nnew = torch.cuda.get_device_capability() >= (\n    9, 0\n)\n"
    first, second = (scan({"a.py": text}).files[0].findings[-1] for text in (before, after))
    assert first.rule == "torch-capability"
    assert first.fingerprint == second.fingerprint


@pytest.mark.parametrize(
    ("image", "confidence"),
    [("nvidia/cuda:12.4.1", "high"), ("team/base:cuda12", "medium"), ("team/gpu-board:1", "low")],
)
def test_an_image_that_is_not_in_the_table_is_marked_as_a_guess(scan, image, confidence):
    [finding] = scan({"Dockerfile": f"FROM {image}\n"}).files[0].findings
    assert finding.confidence == confidence
    assert ("its name alone" in finding.message) == (confidence != "high")
