"""Lua."""

import json
import keyword
import posixpath
import re
import sys
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from bridge.index.document import Document, Entity
from bridge.index.modules import ModuleFiles, components
from bridge.index.snapshot import Snapshot, folders_around, per_snapshot
from bridge.languages.language import ABSTRACT_KINDS, Language
from bridge.languages.test_run import TestRun, TestRunner, names_of
from bridge.model.source import Place


class Lua(Language):
    self_names = ("self",)


LANGUAGE = Lua
