"""The floor for start-up: a Streamlit page with one Plotly chart."""

import plotly.graph_objects as go
import streamlit as st

st.plotly_chart(go.Figure(go.Bar(x=["city", "suburbs"], y=[0.375, 0.625])))
