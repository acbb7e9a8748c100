"""The Hidden states page: its model, its observations, and a module a view."""
