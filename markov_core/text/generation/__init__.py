"""From probabilities to new text."""
