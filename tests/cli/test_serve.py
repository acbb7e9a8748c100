import os
import platform
import socket
import subprocess
import sys

import psutil
import pytest

from benchmarks.visitor import Visitor
from markov_core.cli import serve
from markov_core.cli.command import main
from tests import harness


@pytest.mark.slow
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
    assert f"port {port}: it is in use" in run.stderr
    assert "Traceback" not in run.stderr


@pytest.mark.parametrize(
    ("option", "reason"),
    [
        ("--url=example.edu/markov", "such as https://"),
        ("--url=https://example.edu:markov", "such as https://"),
        ("--url=https://example.edu:85010", "such as https://"),
        ("--memory=4", "is in MB"),
        ("--jobs=0", "--jobs"),
        ("--port=85010", "--port"),
    ],
)
def test_a_mistaken_option_is_refused(option, reason, capsys, monkeypatch):
    monkeypatch.setattr(serve, "_serve", lambda *_: pytest.fail("It started."))
    with pytest.raises(SystemExit):
        main([option])
    assert reason in capsys.readouterr().err


@pytest.mark.slow
def test_a_link_made_on_loopback_carries_the_public_address_and_a_qr_code():
    command = (*harness.COMMAND, "--no-browser", "--url", "https://example.edu", "--port")
    with harness.serve(command) as server, Visitor(server.url) as visitor:
        visitor.go("walk")
        visitor.open_menu("Share")
        assert visitor.widget("code").code_text.startswith("https://example.edu/walk?chain=")
        assert "A QR code" in visitor.text()
        assert "only on this machine" not in visitor.text()


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="It needs POSIX permissions.")
@pytest.mark.parametrize("mode", [None, 0o777])
def test_kernels_run_when_neither_the_package_nor_a_home_can_be_written(tmp_path, mode):
    """A folder that others could write is not trusted, since cached code is run."""
    (tmp_path / "__pycache__").touch()  # A file in the folder's place stops root too.
    script = tmp_path / "job.py"
    script.write_text(
        "from markov_core.numerics import kernel\n"
        "@kernel()\ndef double(x): return 2 * x\n"
        "print(double(21))"
    )
    folder = tmp_path / f"markov-lab-{os.getuid()}"
    if mode:
        folder.mkdir()
        folder.chmod(mode)
    nowhere = dict.fromkeys(("HOME", "XDG_CACHE_HOME"), os.devnull)
    settings = os.environ | nowhere | {"TMPDIR": str(tmp_path), "NUMBA_CACHE_DIR": ""}
    assert subprocess.check_output([sys.executable, script], env=settings, timeout=120) == b"42\n"
    assert any(folder.rglob("*.nbi")) == (mode is None)


@pytest.mark.slow
def test_the_first_page_leaves_the_heavy_libraries_alone():
    script = "import sys, tests.app.driver as d; d.open_page('build'); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], cwd=harness.ROOT, text=True)
    assert not {"numba", "sympy", "networkx", "flint", "scipy.stats"} & set(loaded.split())


@pytest.mark.parametrize(
    ("addresses", "invitation"),
    [(["192.0.2.7"], "Students open http://192.0.2.7:8501"), ([], "no network")],
)
def test_a_class_is_told_the_address(monkeypatch, addresses, invitation):
    monkeypatch.setattr(serve, "network_addresses", lambda: addresses)
    assert invitation in serve.greeting("0.0.0.0", 8501)


@pytest.mark.slow
def test_streamlit_run_serves_it_too():
    options = ("--server.headless=true", "--logger.hideWelcomeMessage=true", "--server.port")
    command = (sys.executable, "-m", "streamlit", "run", "dashboard.py", *options)
    with harness.serve(command) as server, Visitor(server.url) as visitor:
        visitor.go("fit")
        visitor.rerun(visitor.upload("days.csv", b"sky\n" + b"sun\nrain\n" * 3))
        assert "5 transitions" in visitor.text()


FREEING = """
import threading, psutil
from markov_core.cli import serve

def rerun():
    with turn:
        for _ in range(3):
            b"x" * size
    together.wait()

serve._share_one_heap()
size, turn, together = 20_000_000, threading.Lock(), threading.Barrier(7)
before = psutil.Process().memory_info().rss
for _ in range(6):
    threading.Thread(target=rerun).start()
together.wait()
print(psutil.Process().memory_info().rss - before)
"""


@pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="It is a setting of glibc's.")
def test_threads_reuse_each_others_freed_memory():
    kept = subprocess.check_output([sys.executable, "-c", FREEING], cwd=harness.ROOT)
    assert int(kept) < 50_000_000
