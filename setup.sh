#!/bin/sh
# Installs depixel into .venv, and the Cairo library if it is missing. Safe to run again.
# With --dev, also installs what the tests and the linters need.
set -eu
cd "$(dirname "$0")"

case "${1:-}" in
    "") package=. ;;
    --dev) package='.[dev]' ;;
    *) echo "usage: ./setup.sh [--dev]" >&2; exit 2 ;;
esac

has() { command -v "$1" >/dev/null; }
as_root() { if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi; }

# Takes a package's names for apt, dnf and Homebrew.
system_install() {
    if has apt-get; then
        as_root apt-get update -qq && as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qy "$1"
    elif has dnf; then
        as_root dnf install -y "$2"
    elif has brew; then
        brew install "$3"
    else
        return 1
    fi
}

find_python() {
    for python in python3 python3.14 python3.13 python3.12 python3.11; do
        "$python" -c 'import sys, ensurepip; sys.exit(sys.version_info < (3, 11))' 2>/dev/null && return
    done
    return 1
}

if ! .venv/bin/python -c 'import pip' 2>/dev/null; then
    if ! find_python && ! { system_install python3-venv python3 python && find_python; }; then
        echo "depixel needs Python 3.11 or later, with its venv module" >&2
        exit 1
    fi
    "$python" -m venv .venv
fi
.venv/bin/python -m pip install --quiet --disable-pip-version-check --editable "$package"
# pip compiles what it installs, but not an editable package, and Python may be told not to.
.venv/bin/python -m compileall -q depixel

found='from depixel.write.raster.library import has_cairo; raise SystemExit(not has_cairo())'
if ! .venv/bin/python -c "$found"; then
    system_install libcairo2 cairo cairo ||
        echo "the Cairo library could not be installed; SVG output works without it" >&2
fi
