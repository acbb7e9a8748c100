"""The floor for an edit: a grid that only echoes its first cell."""

import pandas as pd
import streamlit as st

size = int(st.query_params["size"])
frame = pd.DataFrame("0", range(size), [f"c{at}" for at in range(size + 1)])
st.html("<h1 class='page-title'>Bare editor</h1>")
st.text(st.data_editor(frame, hide_index=True).iloc[0, 1])
