import os
import subprocess
import sys
import venv

import pytest
from playwright.sync_api import expect

from tests import harness


@pytest.mark.skipif(not os.environ.get("CI"), reason="It installs every dependency: set CI=true.")
def test_the_wheel_installs_in_a_clean_environment_and_fits_from_another_folder(visit, tmp_path):
    build = [sys.executable, "-m", "build", "--wheel", "--outdir", tmp_path, harness.ROOT]
    subprocess.run(build, check=True, capture_output=True)
    venv.create(tmp_path / "env", with_pip=True)
    scripts = tmp_path / "env" / ("Scripts" if sys.platform == "win32" else "bin")
    install = [scripts / "pip", "install", "--quiet", "--no-compile", *tmp_path.glob("*.whl")]
    subprocess.run(install, check=True)
    assert not list(tmp_path.glob("env/**/site-packages/pages"))

    elsewhere = tmp_path / "elsewhere"
    (elsewhere / "pages").mkdir(parents=True)
    (elsewhere / "pages" / "__init__.py").write_text("raise SystemExit('not ours')")
    (elsewhere / "days.csv").write_text("weather\n" + "sun\nsun\nrain\n" * 4)
    command = (scripts / "markov-lab", "--no-browser", "--port")
    with harness.serve(command, folder=elsewhere) as server:
        page = visit(f"{server.url}/fit")
        page.locator("input[type=file]").set_input_files(elsewhere / "days.csv")
        expect(page.locator(".answer")).to_contain_text("11 transitions")
