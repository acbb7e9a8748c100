from unittest.mock import patch

import pytest
from streamlit.components.v2.component_manager import BidiComponentManager


@pytest.fixture(autouse=True)
def _without_packaged_components():
    """Ours are inline. Searching every package for others would take longer than a page does."""
    with patch.object(BidiComponentManager, "discover_and_register_components"):
        yield
