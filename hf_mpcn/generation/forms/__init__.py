"""Templated invoices, e-mails, tickets, forms, lists and Markdown, with questions whose answers are known exactly."""

from .rows import form_rows

__all__ = ["form_rows"]
