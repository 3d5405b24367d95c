"""Write a file whole or not at all."""

import errno
import os
import stat
from collections.abc import Container
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

from depixel.errors import OptionError, OutputError, cause

Identity = tuple[int, int] | str


def identity(file: Path | int) -> Identity:
    """What all names of one file share, through links and in any letter case.

    A number is a file descriptor.
    """
    name = str(file)
    with suppress(OSError, ValueError):
        # Resolved as it is for writing, where "missing/../a.png" is a.png.
        name = name if isinstance(file, int) else os.path.realpath(file)
        status = os.stat(file if isinstance(file, int) else name)
        # Some network drives number no files.
        if status.st_ino:
            return status.st_dev, status.st_ino
    return name


def refuse_input(place: Path | BinaryIO, protected: Container[Identity]) -> None:
    if isinstance(place, Path) and not is_device(place) and identity(place) in protected:
        raise OptionError(f"{place} is an input and would be overwritten; choose another -o")


def is_device(path: Path) -> bool:
    """Whether this is something like /dev/null or a pipe, which takes bytes but is no file."""
    return os.path.exists(path) and not (os.path.isfile(path) or os.path.isdir(path))


def write(place: Path | BinaryIO, data: bytes) -> None:
    """Write to a stream, or to a file in a folder that is made if need be."""
    try:
        if isinstance(place, Path):
            _replace(place, data)
        else:
            place.write(data)
            place.flush()
    except OSError as error:
        raise OutputError(_explained(error, place)) from error


def _replace(path: Path, data: bytes) -> None:
    if is_device(path):
        # A device or a pipe is written to; renaming would do away with it.
        path.write_bytes(data)
        return
    named, path = path, Path(os.path.realpath(path))
    mode = path.stat().st_mode if path.exists() else None
    # Renaming needs no permission on the file, and root has every permission.
    if mode is not None and not (mode & 0o222 and os.access(path, os.W_OK)):
        raise OutputError(f"cannot write {named}: it is read-only; remove it, or choose another -o")
    path.parent.mkdir(parents=True, exist_ok=True)
    # Hidden, so that one left by a power cut is never taken for a picture.
    draft = path.with_name(f".depixel-{os.urandom(8).hex()}.tmp")
    try:
        with draft.open("xb") as file:
            file.write(data)
        if mode is not None:
            with suppress(OSError):
                draft.chmod(stat.S_IMODE(mode))
        draft.replace(path)
    except BaseException:
        with suppress(OSError):
            draft.unlink()
        raise


def _explained(error: OSError, place: Path | BinaryIO) -> str:
    """A fault of the folder names only the folder, so that it reads the same for every file."""
    if not isinstance(place, Path):
        return f"cannot write to the output stream: {cause(error)}"
    # Windows will not replace a file that is open, and calls that "access denied" or "sharing".
    if error.filename2 and getattr(error, "winerror", None) in (5, 32):
        return f"cannot write {place}: it is open in another program; close it, and run again"
    if is_device(place) or error.errno in (
        errno.EISDIR,
        errno.ENAMETOOLONG,
        errno.EFBIG,
        errno.EINVAL,
    ):
        return f"cannot write {place}: {cause(error)}"
    if error.errno in (errno.ENOSPC, errno.EDQUOT):
        why = f"the disk is full ({cause(error)}); make room, then resume with --skip-existing"
    elif error.errno in (errno.ENOTDIR, errno.EEXIST):
        why = "a file stands where the folder should be; choose another with -o"
    else:
        why = f"{cause(error)}; choose another folder with -o"
    return f"cannot write to {place.parent}: {why}"
