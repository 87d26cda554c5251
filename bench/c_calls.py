"""Calls METIS's and ParMETIS's C functions, in their own libraries or in kerf's drop-ins. Indices have 32 bits."""

import ctypes
from typing import Any

import numpy as np

METIS_OK = 1
OPTION_COUNT = 40
# Places in the options array of METIS 5.1.
OPTIONS = {"objtype": 1, "minconn": 10, "contig": 11, "ufactor": 16}


def call(library: ctypes.CDLL, name: str, *arguments: Any) -> None:
    """Passes every argument by address. Each is None, an int, a NumPy array or a ctypes pointer."""
    held = [np.array([value], np.int32) if isinstance(value, int) else value for value in arguments]
    pointers = [ctypes.c_void_p(value.ctypes.data) if isinstance(value, np.ndarray) else value for value in held]
    if getattr(library, name)(*pointers) != METIS_OK:
        raise ValueError(f"{name} failed")


def call_and_free(library: ctypes.CDLL, name: str, *before: Any, after: tuple[Any, ...] = ()) -> None:
    """For the functions that allocate the two arrays of a graph."""
    arrays = [ctypes.c_void_p(), ctypes.c_void_p()]
    call(library, name, *before, *map(ctypes.byref, arrays), *after)
    for array in arrays:
        library.METIS_Free(array)


def metis_options(chosen: dict[str, int]) -> Any:
    options = np.full(OPTION_COUNT, -1, np.int32)
    for name, value in chosen.items():
        options[OPTIONS[name]] = value
    return options
