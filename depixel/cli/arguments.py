"""Command lines: flags made from the options' declarations, on top of config.txt."""

import argparse
import os
from collections.abc import Callable, Container, Sequence
from glob import glob
from pathlib import Path
from typing import Any, NoReturn

from depixel.cli.config import read_config
from depixel.cli.console import Console
from depixel.errors import OptionError
from depixel.options import DECLARATIONS, RIVALS, Options, did_you_mean
from depixel.options.values import Check

CONFIG = Path("config.txt")
INPUT = "input"

_MOST_USED = ("shading", "outline", "upscale", "size", "remove_background", "cells")


class Parser(argparse.ArgumentParser):
    """A parser whose complaints are one line."""

    def __init__(self, usage: str, description: str, examples: str) -> None:
        super().__init__(
            prog="depixel",
            usage=usage,
            description=description,
            epilog=f"examples:\n{examples}",
            formatter_class=argparse.RawDescriptionHelpFormatter,
            # An abbreviation that works today would break when a flag is added.
            allow_abbrev=False,
        )
        self._flags = ["--help"]

    def error(self, message: str) -> NoReturn:
        raise OptionError(f"{message}; see --help")

    def flag(self, *names: str, group: Any = None, **settings: Any) -> None:
        # Any two short flags are alike, so only long ones are ever suggested.
        self._flags += [name for name in names if name.startswith("--")]
        (group or self).add_argument(*names, **settings)

    def option(self, name: str, group: Any = None, text: str | None = None) -> None:
        """Add a declared option. It is absent from the parsed arguments unless it is given."""
        declared, word = DECLARATIONS[name], name.replace("_", "-")
        text = text or declared.help
        shared = {"group": group, "dest": name, "default": argparse.SUPPRESS}
        if declared.placeholder:
            default = getattr(Options, name)
            text += "" if default is None else f" (default: {default})"
            self.flag(
                f"--{word}",
                metavar=declared.placeholder,
                type=checked(declared.check),
                action="append" if name == "key" else "store",
                help=text,
                **shared,
            )
        else:
            # The opposite serves only to override config.txt.
            opposite = word.removeprefix("no-") if word.startswith("no-") else f"no-{word}"
            self.flag(f"--{word}", action="store_true", help=text, **shared)
            self.flag(f"--{opposite}", action="store_false", help=argparse.SUPPRESS, **shared)

    def options(self, without: Container[str] = ()) -> None:
        """Add --config, and the declared options in their groups."""
        self.flag(
            "--config",
            type=Path,
            metavar="FILE",
            help=f"read options from this file (default: {CONFIG}, when no input is named)",
        )
        groups: dict[str, object] = {}
        for name in dict.fromkeys([*_MOST_USED, *DECLARATIONS]):
            title = "what most people need" if name in _MOST_USED else DECLARATIONS[name].group
            if name not in without:
                if title not in groups:
                    groups[title] = self.add_argument_group(title)
                self.option(name, groups[title])

    def read(self, words: Sequence[str]) -> argparse.Namespace:
        # Intermixed parsing does not honour "--" in every version of Python.
        parsing = self.parse_known_args if "--" in words else self.parse_known_intermixed_args
        arguments, strays = parsing(words)
        if strays:
            stray = strays[0].partition("=")[0]
            hint = did_you_mean(stray, tuple(self._flags)) or "; see --help"
            raise OptionError(f"unknown argument {stray}{hint}")
        return arguments


def checked(check: Check) -> Callable[[str], object]:
    """A check as an argparse type."""

    def convert(text: str) -> object:
        try:
            return check(text)
        except ValueError as error:
            raise argparse.ArgumentTypeError(f"must be {error}, not {text!r}") from None

    return convert


def config_files(arguments: argparse.Namespace) -> list[Path]:
    """The config file that counts, if one does."""
    if arguments.config:
        return [arguments.config]
    return [CONFIG] if not arguments.inputs and os.path.lexists(CONFIG) else []


def chosen_options(
    arguments: argparse.Namespace, console: Console, configured: bool = False
) -> Options:
    """The flags that were given, over the config file if the command has one."""
    given = {name: value for name, value in vars(arguments).items() if name in DECLARATIONS}
    if "key" in given:
        given["key"] = [key for keys in given["key"] for key in keys or ()] or None
    files = config_files(arguments) if configured else []
    settings, warnings = read_config(files[0]) if files else ({}, [])
    # A flag overrides the file, also where the two say one thing in different ways.
    for rivals in (rivals for rivals in RIVALS if any(map(given.get, rivals))):
        settings = {name: value for name, value in settings.items() if name not in rivals}
    options = Options.of(settings | given)
    if (options.spacing or options.margin) and not options.cells:
        warnings.append("spacing and margin do nothing without --cells; --padding adds a margin")
    console.quiet = options.quiet
    for warning in warnings:
        console.warning(warning)
    return options


def named_inputs(arguments: argparse.Namespace) -> list[str]:
    """The inputs that were named, or else the input folder."""
    inputs: list[str] = arguments.inputs
    if "" in inputs:
        raise OptionError("an input's name is empty")
    if not inputs and not os.path.isdir(INPUT):
        raise OptionError(f"name a picture, or put pictures in a folder {INPUT}/ here; see --help")
    return expanded(inputs) or [INPUT]


def expanded(names: Sequence[str]) -> list[str]:
    """The names, with `*` and `?` matched against files: Windows shells leave that to us."""
    return [
        match
        for name in names
        # Brackets are ordinary characters on Windows.
        for match in (not os.path.lexists(name) and sorted(glob(name.replace("[", "[[]"))))
        or [name]
    ]
