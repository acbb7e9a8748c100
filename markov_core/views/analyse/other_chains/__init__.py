"""The questions about other chains: scenarios to compare, and chains made from this one."""
