"""Is a Markov chain the right model? One module a question."""
