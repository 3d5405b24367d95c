"""The machine that the figures come from."""

import os
import platform
import re
from importlib.metadata import version
from pathlib import Path


def keep_to_one_core() -> bool:
    """Binds the processes started from now on, where the system can."""
    if not hasattr(os, "sched_setaffinity"):
        return False
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    return True


def description() -> str:
    cpuinfo = Path("/proc/cpuinfo")
    models = re.findall(r"model name\s*: (.+)", cpuinfo.read_text()) if cpuinfo.exists() else []
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    libraries = ", ".join(f"{name} {version(name)}" for name in ("numpy", "Pillow", "CairoSVG"))
    return (
        f"{models[0] if models else platform.processor()}, {os.cpu_count()} cores,"
        f" {memory / 1e9:.0f} GB, {platform.system()} {platform.machine()};"
        f" Python {platform.python_version()}, {libraries}"
    )
