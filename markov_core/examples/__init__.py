"""The gallery and the sample data."""
