"""The `hf-mpcn` command. docs/cli.md is its manual."""

from .commands import main

__all__ = ["main"]
