"""Only until the chapter your-data imports `Kernel` from its new place."""

from wsi_lib.book.execution import Kernel

__all__ = ["Kernel"]
