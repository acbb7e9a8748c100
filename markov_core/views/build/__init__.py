"""The Build page: its answer, the gallery and Import."""
