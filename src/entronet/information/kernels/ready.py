"""Importing this makes Numba ready, which otherwise takes 0.4 s at a process's first kernel."""

from entronet.information.kernels.compile import kernel


@kernel
def _nothing() -> int:
    return 0


_nothing()
