"""What can go wrong. Each message is one line with the cause and, where there is one, a remedy."""


class DepixelError(Exception):
    """The base of every error that depixel raises on purpose."""


class OptionError(DepixelError, ValueError):
    """An option has a value that cannot be used."""


class InputError(DepixelError):
    """A source cannot be read."""


class LimitError(DepixelError):
    """A picture is past one of the size limits."""


class OutputError(DepixelError):
    """A result cannot be made or written."""


def cause(error: Exception) -> str:
    """The system's own words for a fault, without its number or the file's name."""
    return (getattr(error, "strerror", None) or str(error)).lower()


def unreadable(error: Exception) -> InputError:
    return InputError(f"cannot be read: {cause(error)}")
