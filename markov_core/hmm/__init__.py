"""Hidden Markov models with discrete symbols."""
