"""Model cards, compact readers, and uploads to the Hub. See docs/publishing.md."""

from .assembling import assemble
from .cards import write_card
from .compacting import save_compact
from .publishing import check_access, publish

__all__ = ["assemble", "check_access", "publish", "save_compact", "write_card"]
