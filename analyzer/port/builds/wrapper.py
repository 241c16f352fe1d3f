"""The script that a build runs in nvcc's place: see `hipcc.sh`."""

from analyzer.knowledge.targets import Target
from analyzer.port.builds import flags
from analyzer.port.builds.needs import Needs

SCRIPT = "hipcc.sh"


def script(target: Target, needs: Needs) -> str:
    cases = (f"{old}) for_gpu+=({new}) ;;" for old, new in flags.RENAMED.items())
    text = flags.filled(
        SCRIPT,
        ARCH=[target.arch],
        AS_HIP=needs.as_hip,
        LIBRARIES=(f"[{old}]={new}" for old, new in flags.COUNTERPARTS.items()),
        DROPPED_WITH_VALUE=flags.DROPPED_WITH_VALUE,
        DROPPED=flags.DROPPED,
        LIKE_NVCC=flags.LIKE_NVCC,
        DEFINED=[f"-D__HIP_PLATFORM_AMD__{needs.defines}"],
        # nvcc links the last three unasked.
        LINKED=(f"-l{name}" for name in (*needs.libraries, "dl", "pthread", "rt")),
    )
    return text.replace("@RENAMED@", "\n    ".join(cases))
