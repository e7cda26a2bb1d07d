"""How kernels are compiled, and where the machine code is kept."""

import hashlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from pickle import UnpicklingError
from typing import Any, TypeVar, cast

import numba
from llvmlite.binding import get_host_cpu_features

from entronet.core.files import PACKAGE, cache_home, checksum, locked, text_digest

Function = TypeVar("Function", bound=Callable[..., Any])

HAS_AVX512 = bool(get_host_cpu_features().get("avx512f"))
_OPTIONS: dict[str, Any] = {"nogil": True, "error_model": "numpy", "fastmath": {"contract"}}

# Numba does not notice an edit to a function called from another file, and its index has no lock
# against machines that share a home folder. So each version of the code and CPU has a folder.
_FILES = "core/arrays.py", "information/kernels/*.py", "information/estimators/*.py"
_CODE = text_digest("".join(checksum(p) for each in _FILES for p in sorted(PACKAGE.glob(each))))
_CPU = hashlib.sha256(get_host_cpu_features().flatten().encode()).hexdigest()[:8]
_HOME = numba.config.CACHE_DIR or cache_home()


def kernel(function: Function) -> Function:
    """Compile on first use and cache on disk."""
    return _cached(function, _OPTIONS)


def reordering_kernel(function: Function) -> Function:
    """A kernel whose sums may be reordered to fill vectors. The order is fixed for one CPU."""
    return _cached(function, _OPTIONS | {"fastmath": {"contract", "reassoc", "nnan", "nsz"}})


def _cached(function: Function, options: dict[str, Any]) -> Function:
    if not _HOME:
        return cast(Function, numba.njit(**options)(function))
    folder = Path(_HOME, f"kernels-{_CODE}-{_CPU}")
    theirs, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
    try:
        compiled = numba.njit(cache=True, **options)(function)
    finally:
        numba.config.CACHE_DIR = theirs  # the program may use Numba itself
    _guard(compiled._cache, folder / "save.lock")
    return cast(Function, compiled)


def _guard(cache: Any, lock: Path) -> None:
    """Compile again where Numba's cache is damaged, and go on where it cannot be written."""
    load, save = cache.load_overload, cache.save_overload

    def load_if_whole(*arguments: Any) -> Any:
        try:
            return load(*arguments)
        except Exception:  # unpickling damaged bytes can raise anything
            with suppress(OSError):
                cache.flush()
            return None

    def save_in_turn(*arguments: Any) -> None:
        # Two jobs that save different signatures at once would give their files the same name.
        with suppress(OSError, EOFError, UnpicklingError), locked(lock, wait=5):
            save(*arguments)

    cache.load_overload, cache.save_overload = load_if_whole, save_in_turn


def inline(function: Function) -> Function:
    """Compile a step of a kernel into its callers."""
    options = {"forceinline": True, "no_cpython_wrapper": True, "no_cfunc_wrapper": True}
    return cast(Function, numba.njit(**options, **_OPTIONS)(function))


def intrinsic(function: Callable[..., Any]) -> Callable[..., Any]:
    """Declare a function that emits LLVM instructions. Integer constants arrive as literals."""
    return cast(Callable[..., Any], numba.extending.intrinsic(prefer_literal=True)(function))
