"""N-gram models: tokens, smoothing, scoring and generation."""
