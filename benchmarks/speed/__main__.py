"""Prints, in Markdown, depixel's time and memory beside its peers'. For Linux and macOS."""

import argparse
from pathlib import Path

from benchmarks import vtracing
from benchmarks.speed import machine
from benchmarks.speed.parts import PARTS
from benchmarks.speed.pictures import sprites_in


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.speed", description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default="input", help="sprites (input)")
    parser.add_argument(
        "--parts",
        nargs="+",
        choices=PARTS,
        default=list(PARTS),
        metavar="PART",
        help=f"any of {', '.join(PARTS)} (all)",
    )
    parser.add_argument(
        "--rounds",
        type=int,
        default=3,
        help="runs of each case, of which the best counts (3)",
    )
    arguments = parser.parse_args()
    if arguments.rounds < 2:
        parser.error("--rounds must be 2 or more, because the first also pays for imports")
    try:
        sprites = sprites_in(arguments.folder)
    except OSError as error:
        parser.error(f"cannot read {arguments.folder}: {error.strerror or error}")
    if not sprites:
        parser.error(f"there are no pictures in {arguments.folder}")

    print(f"- Machine: {machine.description()}")
    cores = "on one core" if machine.keep_to_one_core() else "summed over the cores"
    print(f"- Times: processor time {cores}, the best of at least {arguments.rounds}")
    if version := vtracing.version():
        print(f"- vtracer {version}: {vtracing.SETTING}")
    else:
        print("- vtracer: left out, not installed")
    for part in arguments.parts:
        PARTS[part](sprites, arguments.rounds)


if __name__ == "__main__":
    main()
