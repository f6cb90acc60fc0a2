"""Model cards and credits, compact readers, and uploads to the Hub. See docs/publishing.md."""

from .assembling import assemble
from .cards import write_card, write_export_card
from .compacting import save_compact
from .credits import add_credits
from .publishing import check_access, publish

__all__ = ["add_credits", "assemble", "check_access", "publish", "save_compact", "write_card", "write_export_card"]
