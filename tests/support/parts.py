"""A browser test takes seconds, so the quick part has only those of the main flows. CI runs both parts."""

_MAIN_FLOWS = ("tests/page/test_wearing.py", "tests/page/test_seal.py", "tests/contract/test_running.py")


def part_of(test):
    if test.nodeid.startswith(_MAIN_FLOWS):
        return "quick"
    engines = test.callspec.params.values() if hasattr(test, "callspec") else ()
    on_browser = any(isinstance(each, str) and each == "browser" for each in engines)
    on_both = "engine" not in test.fixturenames and {"wear_on", "verify_on"} & set(test.fixturenames)
    return "sweeps" if on_browser or on_both or "browser_name" in test.fixturenames else "quick"
