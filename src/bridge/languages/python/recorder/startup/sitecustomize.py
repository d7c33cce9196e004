"""Python runs this as it starts. Any version may, so it keeps to syntax that all of them read."""

import os
import sys

# Each imports only those before it.
_MODULES = ("tree", "journal", "tracer", "effects", "naming", "pytest_tests", "unittest_tests", "start")
_PACKAGE = "_codebridge_recorder"
_OLDEST = (3, 9)
_HERE = os.path.dirname(os.path.abspath(__file__))


def _start():
    sys.modules[_PACKAGE] = type(sys)(_PACKAGE)
    for name in _MODULES:
        module = sys.modules[_PACKAGE + "." + name] = type(sys)(_PACKAGE + "." + name)
        module.__package__ = _PACKAGE
        with open(os.path.join(os.path.dirname(_HERE), name + ".py"), "rb") as file:
            # Code that has no file stays out of the user's coverage report.
            exec(compile(file.read(), "<codebridge " + name + ">", "exec"), module.__dict__)
    sys.modules[_PACKAGE + ".start"].start(os.environ["CODEBRIDGE_RECORDING"])


def _run_the_hidden_one():
    """The environment may have a sitecustomize of its own."""
    sys.path[:] = [folder for folder in sys.path if os.path.abspath(folder) != _HERE]
    ours = sys.modules.pop("sitecustomize")
    try:
        __import__("sitecustomize")
    except ImportError as error:
        sys.modules["sitecustomize"] = ours
        if "sitecustomize" not in str(error):
            raise


if __name__ == "sitecustomize":
    try:
        if sys.version_info >= _OLDEST and "CODEBRIDGE_RECORDING" in os.environ and _PACKAGE not in sys.modules:
            _start()
    except Exception:  # noqa: BLE001
        pass
    _run_the_hidden_one()
