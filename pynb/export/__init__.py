"""Models as source code that runs without pynb."""

from .source import to_source

__all__ = ["to_source"]
