"""What every chapter needs: its checked parameters and data, and ways to show results."""

from wsi_lib.notebook import show
from wsi_lib.notebook.chapter import Chapter, check_types
from wsi_lib.notebook.checks import expect

__all__ = ["Chapter", "check_types", "expect", "show"]
