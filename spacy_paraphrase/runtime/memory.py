"""Giving freed memory back to the system."""

import ctypes
import platform


def release_free_memory() -> None:
    """Return the free pages of glibc's heap, which keeps those that lie between blocks in use.

    Loading a large model leaves most of a gigabyte of them. Other allocators need no help.
    """
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)
