"""Choosing, uploading or pasting a file of sequences, and saying how to read it."""

from pages.parts.reading.form import data_title, sequence_form

__all__ = ["data_title", "sequence_form"]
