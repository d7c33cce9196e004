"""A pytest plug-in that records which handler served each request of a web application's tests.

    PYTHONPATH=bench RECORD=out.json pytest -p record_requests

It knows FastAPI, Flask and Django. It also records the functions that each test ran, and refuses every connection that
Python code opens, such as one to a mail server. It needs Python 3.12. bench/applications.py and bench/context_tasks.py
score answers against the record.
"""

import inspect
import json
import os
import socket
import sys
import traceback
from collections import defaultdict
from functools import cache
from importlib.util import find_spec
from pathlib import Path

import pytest

_TOOL = 4
_ROOT = Path(os.environ.get("RECORD_ROOT", ".")).resolve()
_handlers = defaultdict(set)
_tests = defaultdict(set)
_served = defaultdict(set)
_now = {"test": None, "site": None}


def _path_of(code):
    return _own_path(code.co_filename)


@cache
def _own_path(name):
    file = Path(name)
    is_ours = file.is_relative_to(_ROOT) and "site-packages" not in file.parts and file.suffix == ".py"
    return file.relative_to(_ROOT).as_posix() if is_ours else None


def _id_of(code):
    path = _path_of(code)
    return f"{path}::{code.co_qualname}" if path and "<" not in code.co_qualname else None


def _before(owner, name, note):
    original = getattr(owner, name)

    def noted(*arguments, **keywords):
        note(*arguments, **keywords)
        return original(*arguments, **keywords)

    setattr(owner, name, noted)


def _sending(*_, **__):
    frames = [frame for frame, _ in traceback.walk_stack(inspect.currentframe())]
    own = next(frame for frame in frames if _path_of(frame.f_code))
    # A client that follows a redirect sends again from inside its first call.
    is_redirect = sum(frame.f_code.co_name == "noted" for frame in frames) > 1
    _now["site"] = None if is_redirect else f"{_path_of(own.f_code)}:{own.f_lineno}"


def _serving(function):
    site, _now["site"] = _now["site"], None
    code = getattr(inspect.unwrap(function), "__code__", None) if function else None
    if handler := code and _id_of(code):
        if site:
            _handlers[site].add(handler)
        if _now["test"]:
            _served[_now["test"]].add(handler)


def _django_view(request):
    from django.urls import Resolver404, resolve

    try:
        view, method = resolve(request.path_info).func, request.method.lower()
    except Resolver404:
        return None
    owner = getattr(view, "cls", None) or getattr(view, "view_class", None)
    return getattr(owner, getattr(view, "actions", {}).get(method, method), None) if owner else view


def _refuse(*_, **__):
    raise OSError("connections are refused while requests are recorded")


def _started(code, _):
    if _now["test"] and (function := _id_of(code)):
        _tests[function].add(_now["test"])
    return sys.monitoring.DISABLE


@pytest.hookimpl(trylast=True)
def pytest_configure():
    socket.getaddrinfo = socket.socket.connect = _refuse
    if find_spec("fastapi"):
        from fastapi import routing
        from starlette.testclient import TestClient

        _before(TestClient, "request", _sending)
        _before(routing, "run_endpoint_function", lambda *, dependant, **_: _serving(dependant.call))
    if find_spec("flask"):
        from flask import Flask, request
        from flask.testing import FlaskClient

        _before(FlaskClient, "open", _sending)
        _before(Flask, "preprocess_request", lambda app: _serving(app.view_functions.get(request.endpoint)))
    if find_spec("django"):
        from django.core.handlers.base import BaseHandler
        from django.test import Client

        _before(Client, "request", _sending)
        _before(BaseHandler, "resolve_request", lambda _, request: _serving(_django_view(request)))
    sys.monitoring.use_tool_id(_TOOL, "record_requests")
    sys.monitoring.register_callback(_TOOL, sys.monitoring.events.PY_START, _started)
    sys.monitoring.set_events(_TOOL, sys.monitoring.events.PY_START)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item):
    _now["test"] = _id_of(inspect.unwrap(item.function).__code__)
    sys.monitoring.restart_events()
    try:
        return (yield)
    finally:
        _now["test"] = None


def pytest_unconfigure():
    sys.monitoring.set_events(_TOOL, 0)
    record = {"handlers": _handlers, "tests": _tests, "served": _served}
    Path(os.environ["RECORD"]).write_text(json.dumps(record, default=sorted, indent=1), encoding="utf-8")
