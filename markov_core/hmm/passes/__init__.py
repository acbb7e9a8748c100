"""The compiled passes, which know only a table of log-likelihoods."""
