"""Model cards, readers kept without their word vectors, and uploads to the Hub. See docs/publishing.md."""

from .assembling import assemble
from .cards import write_card
from .keeping import keep
from .publishing import check_access, publish

__all__ = ["assemble", "check_access", "keep", "publish", "write_card"]
