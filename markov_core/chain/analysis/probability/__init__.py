"""Any probability: events at given steps, and questions about them as a textbook writes them."""
