"""Choosing, uploading or pasting a file of sequences, and saying how to read it."""

from pages.parts.reading.controls import choose
from pages.parts.reading.form import reading_form

__all__ = ["choose", "reading_form"]
