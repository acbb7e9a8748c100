"""Sentences, tables and controls that several pages share."""
