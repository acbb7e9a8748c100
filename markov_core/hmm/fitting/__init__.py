"""From observations to a model: Baum-Welch, restarts, counting, and how many states."""
