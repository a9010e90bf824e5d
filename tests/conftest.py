import os
import signal

import pytest

# A shell starts a background job with Ctrl-C ignored, which the commands under test would inherit.
signal.signal(signal.SIGINT, signal.default_int_handler)
# This must come before the first import of support, so the fixtures import what they use themselves.
pytest.register_assert_rewrite("support", "rank_kinds")


@pytest.fixture(scope="session", autouse=True)
def cache(tmp_path_factory):
    """All the tests of a run share one cache of twins, which is not the user's."""
    own = tmp_path_factory.getbasetemp()
    os.environ["XDG_CACHE_HOME"] = str((own.parent if "PYTEST_XDIST_WORKER" in os.environ else own) / "cache")


@pytest.fixture
def shell(tmp_path):
    from support import Shell
    return Shell(tmp_path)


@pytest.fixture(params=["simulated", "real"])
def device(request):
    from support import needs
    if request.param == "simulated":
        return []
    needs("real mode")
    return ["--real"]


@pytest.fixture
def terminal(shell):
    from support import needs
    from terminal import Terminal
    needs("tmux")
    terminal = Terminal(shell)
    yield terminal
    terminal.tmux("kill-server")


@pytest.fixture(scope="module")
def browser():
    from browser import Browser
    from support import needs
    needs("chromium", "chromedriver", "Selenium")
    browser = Browser()
    yield browser
    browser.driver.quit()
