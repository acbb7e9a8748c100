import socket
import subprocess

import psutil
import pytest

from markov_core.cli import serve
from tests import harness


def test_the_default_server_listens_on_loopback_only(tmp_path):
    with harness.serve(folder=tmp_path) as server:
        sockets = server.process.net_connections()
        assert {found.laddr.ip for found in sockets if found.status == psutil.CONN_LISTEN} == {
            "127.0.0.1"
        }


def test_a_busy_port_is_named():
    with socket.create_server(("127.0.0.1", 0)) as busy:
        port = str(busy.getsockname()[1])
        run = subprocess.run(
            [*harness.COMMAND, "--port", port], capture_output=True, text=True, timeout=60
        )
    assert run.returncode == 1
    assert f"port {port}" in run.stderr
    assert "Traceback" not in run.stderr


@pytest.mark.parametrize(
    ("addresses", "invitation"),
    [(["192.0.2.7"], "Students open http://192.0.2.7:8501"), ([], "no network")],
)
def test_a_class_is_told_the_address(monkeypatch, addresses, invitation):
    monkeypatch.setattr(serve, "network_addresses", lambda: addresses)
    assert invitation in serve.greeting("0.0.0.0", 8501)
