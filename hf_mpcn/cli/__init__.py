"""The `hf-mpcn` command. docs/cli.md is its manual.

Each command imports the libraries that it needs inside its function, so that help and mistakes cost no waiting.
"""

from .app import main

__all__ = ["main"]
