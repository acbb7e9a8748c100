"""What hidden states emit: symbols, normal numbers or Poisson counts, one small class each."""
