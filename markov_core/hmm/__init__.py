"""Hidden Markov models, whose states emit symbols or numbers."""
