"""Past a stated limit the refusal is clear, and comes within a cap on memory and time."""

import json
import os
import subprocess
import sys

import pytest

from tests.harness import ROOT
from tests.past_limits import JOBS

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(sys.platform != "linux", reason="The memory cap needs Linux."),
]


@pytest.fixture(scope="module")
def outcomes():
    # Each thread's stack and buffers count against the cap, which must not depend on the cores.
    settings = os.environ | {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}
    command = [sys.executable, "-m", "tests.past_limits"]
    run = subprocess.run(command, cwd=ROOT, env=settings, stdout=subprocess.PIPE, timeout=600)
    return dict(map(json.loads, run.stdout.splitlines()))


@pytest.mark.parametrize("limit", JOBS)
def test_refusal(outcomes, limit):
    outcome = outcomes.get(limit, "The process died before this job ended.")
    assert outcome.startswith(("MarkovError", "Undecided")), outcome
    assert JOBS[limit][1] in outcome
