import contextlib
import os

import pytest
from hypothesis import settings
from playwright.sync_api import expect

from scripts import toolchains
from support import pages
from support.hermits import ROOT, Publisher, built
from support.loopback import Loopback, StaticHost
from support.model import MockModel
from support.parts import part_of
from wearer.cli import main
from wearer.site.build import build_site

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")
# Generous, because these wait for a condition. Speed is measured in bench/.
expect.set_options(timeout=120_000)


def pytest_addoption(parser):
    parser.addoption(
        "--without-jspi", action="store_true", help="the contract's browser cannot wait in place"
    )
    parser.addoption("--part", choices=("quick", "sweeps"), help="only that part; see support/parts.py")


def pytest_collection_modifyitems(config, items):
    if part := config.getoption("--part"):
        config.hook.pytest_deselected(items=[item for item in items if part_of(item) != part])
        items[:] = [item for item in items if part_of(item) == part]


@pytest.fixture(scope="session")
def browser_type_launch_args(browser_type_launch_args):
    return {**browser_type_launch_args, "executable_path": toolchains.chromium(), "args": pages.BROWSER_ARGS}


@pytest.fixture(scope="session")
def browser_context_args(browser_context_args):
    """A service worker would hide requests from `page.route`. tests/page/test_offline.py allows it."""
    return {**browser_context_args, "service_workers": "block"}


@pytest.fixture(scope="session")
def site_folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("host") / "some/path"
    build_site(folder)
    (folder / "blank.html").write_text("<!doctype html><title>Somebody's own page</title>")
    return folder


@pytest.fixture(scope="session")
def site(site_folder):
    """The built site's address: a sub-path of a plain static server."""
    with StaticHost(site_folder.parents[1]) as host:
        yield f"{host.url}/some/path"


@pytest.fixture
def serve():
    with contextlib.ExitStack() as servers:
        yield lambda routes=None: servers.enter_context(Loopback(routes))


@pytest.fixture
def model():
    with MockModel() as server:
        yield server


@pytest.fixture
def publisher():
    with Publisher() as server:
        yield server


@pytest.fixture
def puppet(publisher):
    return publisher.publish(built("puppet"))


@pytest.fixture
def terminal(no_default_index, monkeypatch, model, publisher, tmp_path):
    """The command runs in an empty folder, with the mock model and the publisher's index."""
    for name, value in {"URL": model.brain["url"], "MODEL": "mock", "INDEX": publisher.url}.items():
        monkeypatch.setenv(f"WEARER_{name}", value)
    monkeypatch.chdir(tmp_path)


@pytest.fixture(autouse=True)
def no_default_index(monkeypatch):
    monkeypatch.setenv("WEARER_INDEX", "")


@pytest.fixture(scope="session", autouse=True)
def home_of_wider_fixtures(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("WEARER_HOME", str(tmp_path_factory.mktemp("home")))
        # All tests and all runs of the suite share what was compiled, which takes seconds for each shell.
        patch.setenv("WEARER_CACHE", os.environ.get("WEARER_CACHE") or str(ROOT / ".cache/compiled"))
        yield


@pytest.fixture(autouse=True)
def home(home_of_wider_fixtures, monkeypatch, tmp_path_factory):
    """Each test has a history of its own, which its subprocesses inherit."""
    folder = tmp_path_factory.mktemp("home") / "wearer"
    monkeypatch.setenv("WEARER_HOME", str(folder))
    return folder


@pytest.fixture
def profile(new_context):
    return new_context()


@pytest.fixture
def context(profile, model, publisher):
    context = profile
    pages.preset(context, remote_index=publisher.url, brain=model.brain)
    context.set_default_timeout(120_000)
    errors = []
    context.on("weberror", lambda error: errors.append(error.error))
    yield context
    assert not errors


@pytest.fixture
def api(page, site):
    return pages.open_api(page, site)


@pytest.fixture
def guest_in_index(monkeypatch, puppet, publisher, tmp_path):
    """The command runs in an empty folder, with no model, and finds the puppet as `guest`."""
    monkeypatch.setenv("WEARER_INDEX", publisher.url)
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def cli(capsys):
    """Runs the command in this process, and gives what it printed as `out` and `err`."""

    def cli(*words, status=0):
        code, printed = main(list(map(str, words))), capsys.readouterr()
        assert code == status, printed
        return printed

    return cli
