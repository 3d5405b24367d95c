"""Hands Inkscape's document to depixel. `depixel inkscape` installs a copy of this file.

It runs in Inkscape's own Python, so it needs nothing but an old standard library.
"""

import os
import subprocess
import sys

PYTHON = ""
"""The Python that has depixel."""
SOURCE = ""
"""The folder that holds depixel, if that is not among the Python's own packages."""

FOREIGN = ("PYTHON", "LD_LIBRARY_PATH", "LD_PRELOAD", "DYLD_")
"""Inkscape points these variables at its own Python and libraries, which would break another."""


def main() -> int:
    environment = {key: text for key, text in os.environ.items() if not key.startswith(FOREIGN)}
    environment.update(PYTHONPATH=SOURCE, PYTHONIOENCODING="utf-8")
    try:
        done = subprocess.run(
            [PYTHON, "-P", "-m", "depixel", "inkscape", "--apply", *sys.argv[1:]],
            env=environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            # Or each preview would flash a console on Windows.
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
    except OSError:
        sys.stderr.write(
            f"depixel's Python, {PYTHON}, does not start; run `depixel inkscape` again\n"
        )
        return 1
    sys.stdout.buffer.write(done.stdout)
    sys.stderr.buffer.write(done.stderr)
    # Inkscape takes the document only after a success, and some images may have been traced.
    return 0 if done.stdout else done.returncode


if __name__ == "__main__":
    sys.exit(main())
