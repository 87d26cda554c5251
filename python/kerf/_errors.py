"""The package's own exceptions and warnings."""

import inspect
import warnings


class GraphError(ValueError):
    """A graph, a mesh or a file of one is not valid."""


class DeviceError(RuntimeError):
    """The GPU that was asked for is missing, or failed."""


class Cancelled(Exception):
    """The progress callback returned False."""


class ConstraintWarning(UserWarning):
    """The best partition found misses a constraint."""


class FloorWarning(UserWarning):
    """The constraints leave a part below the default floor."""


class DeviceWarning(RuntimeWarning):
    """A GPU failed under device="auto", and the CPU took over."""


def warn(message: str, category: type[Warning] = UserWarning) -> None:
    """Warns at the nearest caller outside this package and PyG."""
    frame, level = inspect.currentframe(), 1
    while frame and frame.f_globals.get("__name__", "").split(".")[0] in ("kerf", "torch_geometric"):
        frame, level = frame.f_back, level + 1
    warnings.warn(message, category, stacklevel=level)


def warn_of_fallback(reason: str) -> None:
    """The native module calls this."""
    warn(f"the CPU took over because {reason}", DeviceWarning)
