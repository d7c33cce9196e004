"""Astro, whose code may lack types."""

from bridge.languages.javascript import JavaScript

LANGUAGE = JavaScript
