"""The data in view, summarised to a size that a figure can hold."""
