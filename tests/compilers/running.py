"""Runs compilers and builds, which must succeed."""

import re
import subprocess


def run(folder, *command):
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def instructions(nvcc, folder):
    ptx = run(folder, nvcc, "-arch=sm_80", "-ptx", "src/a.cu", "-o", "/dev/stdout")
    return re.findall(r"^\s+[a-z@].*", ptx, re.MULTILINE)
