"""Chains, fits, walks and hidden models as files to download."""
