"""A visitor's models and settings, and the files and links that carry them."""
