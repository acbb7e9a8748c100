"""Diagram geometry and Plotly figures."""
