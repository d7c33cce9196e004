"""Reads the templates that have `{% tags %}` and `{{ values }}`: Django's and Jinja's.

Jinja's own parser gives no offsets, and Django's needs the application's code, so one reader serves both.
"""

import re
from typing import NamedTuple

from bridge.base.facts.templates import Bound, HelperCall, Inclusion, TemplateFacts, Term, Word
from bridge.syntax.templates.dialect import TemplateDialect
from bridge.syntax.templates.errors import jinja_error
from bridge.syntax.templates.tokens import Tokens

_ON_ONE_LINE = re.compile(rb"\{%(?P<tag>.*?)%\}|\{\{(?P<value>.*?)\}\}|\{#.*?#\}")
_INSIDE = rb"""(?:"[^"\n]*"|'[^'\n]*'|.)*?"""
_ON_ANY_LINES = re.compile(
    rb"\{%[-+]?(?P<tag>" + _INSIDE + rb")[-+]?%\}|\{\{[-+]?(?P<value>" + _INSIDE + rb")-?\}\}|\{#.*?#\}", re.DOTALL
)
_END = "end"
_UNKNOWN = Bound("unknown")


class _Block(NamedTuple):
    word: Word
    variables: dict[str, Bound]


def read_tags(data: bytes, dialect: TemplateDialect) -> TemplateFacts:
    reader = _TagReader(data, dialect)
    reader.read()
    facts = reader.facts
    facts.error = facts.error or (jinja_error(data) if dialect.is_jinja else None)
    return facts


class _TagReader:
    def __init__(self, data: bytes, dialect: TemplateDialect) -> None:
        self.facts = TemplateFacts()
        self._data = data
        self._dialect = dialect
        self._open = [_Block(Word("", 0), {})]
        self._others: set[str] = set()
        """The tags so far that are not the dialect's own. Each may have an end, and a middle of any name."""
        self._tokens = Tokens(b"", 0, 0)

    def read(self) -> None:
        data, position = self._data, 0
        pattern = _ON_ANY_LINES if self._dialect.is_jinja else _ON_ONE_LINE
        while found := pattern.search(data, position):
            position = found.end()
            if found["value"] is not None:
                self._tokens = Tokens(data, *found.span("value"))
                self._expressions(0)
            elif found["tag"] is not None:
                self._tokens = Tokens(data, *found.span("tag"))
                if (name := self._tokens[0]) in self._dialect.unread_blocks:
                    end = re.compile(rb"\{%[-+]?\s*end" + name.encode() + rb"\b[^%]*%\}").search(data, position)
                    position = end.end() if end else len(data)
                    self._fail(None if end else self._tokens.words[0], f"{{% {name} %}} has no end")
                elif name.isidentifier():
                    self._tag(self._tokens.words[0])
        if self._open[1:]:
            self._fail(word := self._open[-1].word, f"{{% {word.text} %}} has no {{% end{word.text} %}}")

    def _fail(self, word: Word | None, message: str) -> None:
        if word and not self.facts.error:
            self.facts.error = Word(message, word.offset)

    def _tag(self, word: Word) -> None:
        name, tokens, blocks = word.text, self._tokens, self._dialect.blocks
        if name.startswith(_END) and (name[3:] in self._others or self._ends(word)):
            return
        if any(name in middles for middles in blocks.values()):
            if not (self._others or name in blocks.get(self._open[-1].word.text, ())):
                self._fail(word, f"{{% {name} %}} stands outside the block that takes it")
            self._expressions(1)
            return
        if name == "load":
            names = tokens.spaced(tokens.find("from") + 1 if tokens[len(tokens) - 2] == "from" else 1, len(tokens))
            self.facts.libraries += [tokens.words[at] for at in names if not tokens.is_glued(at + 1)]
            return
        self._expressions(1)
        given = self._variables(name)
        if name in blocks and not (name == "set" and tokens.find("=") < len(tokens)):
            self._open.append(_Block(word, {} if name == "set" else given))
        if name not in blocks or name == "set":
            self._bind(given)
        if name in ("include", "extends", "import", "from"):
            self._include(name)
        if not self._dialect.is_jinja:
            end = len(tokens) - 2 * (tokens[len(tokens) - 2] == "as")
            self.facts.helpers.append(HelperCall("tag", word, *tokens.counted(tokens.spaced(1, end))))
        if name not in blocks and b"end" + name.encode() in self._data:
            self._others.add(name)

    def _ends(self, word: Word) -> bool:
        """False for a tag whose name only starts like an end."""
        name, top = word.text[3:], self._open[-1].word
        if name and name == top.text:
            self._open.pop()
        elif any(name == one.word.text for one in self._open[1:]):
            self._fail(top, f"{{% {top.text} %}} has no {{% end{top.text} %}}")
            del self._open[max(n for n, one in enumerate(self._open) if one.word.text == name) :]
        elif any(name.startswith(one) for one in self._dialect.blocks):
            self._fail(word, f"{{% {word.text} %}} ends nothing that is open")
        else:
            return False
        return True

    def _variables(self, name: str) -> dict[str, Bound]:
        """Those that the tag gives a value."""
        tokens, size = self._tokens, len(self._tokens)
        if name == "for":
            targets, value = tokens.names(1, tokens.find("in")), self._bound(tokens.find("in") + 1)
            each = value._replace(how="element") if len(targets) == 1 and value.term else _UNKNOWN
            return dict.fromkeys((one.text for one in targets), each)
        if name in ("macro", "call"):
            self._bind({tokens[1]: _UNKNOWN} if name == "macro" else {})
            return {tokens[at]: _UNKNOWN for at in tokens.listed(tokens.find("("))}
        if name == "set" and tokens[2] != "=":
            return {one.text: _UNKNOWN for one in tokens.names(1, tokens.find("=")) if tokens[2] != "."}
        if name == "from":
            return {one.text: _UNKNOWN for one in tokens.names(tokens.find("import") + 1, size)}
        given = self._keywords() if name in ("with", "set") or name in self._dialect.blocks else {}
        for at in (at for at in range(size - 1) if tokens[at] == "as"):
            is_plain, template = name == "with" and at == tokens.find("as"), name == "import" and tokens.string(1)
            value = Bound("macros", template=template.text) if template else self._bound(1) if is_plain else _UNKNOWN
            given[tokens[at + 1]] = value
        return given

    def _keywords(self) -> dict[str, Bound]:
        tokens, given, at = self._tokens, dict[str, Bound](), 1
        while at < len(tokens):
            given |= {tokens[at]: self._bound(at + 2)} if tokens[at + 1] == "=" else {}
            at = tokens.after_brackets(at)
        return given

    def _bind(self, given: dict[str, Bound]) -> None:
        """A branch may not be taken, so what it sets may be the old value too."""
        scope = next(one for one in reversed(self._open) if one.word.text not in ("if", "set"))
        is_certain = scope is self._open[-1]
        scope.variables.update(given if is_certain else dict.fromkeys(given, _UNKNOWN))
        self.facts.defined.update(given)

    def _include(self, name: str) -> None:
        tokens = self._tokens
        variables = {key: value for block in self._open for key, value in block.variables.items()}
        is_isolated = tokens[len(tokens) - 1] == "only" or name in ("import", "from")
        variables = self._keywords() if is_isolated else variables | self._keywords()
        starts = tokens.listed(1) if tokens[1] == "[" else [1, *(at + 1 for at in [tokens.find("else")])]
        imported = range(tokens.find("import") + 1, len(tokens)) if name == "from" else ()
        macros = tuple(tokens.words[at] for at in imported if tokens[at - 1] in ("import", ","))
        is_optional = tokens[1] == "[" or tokens.find("missing") < len(tokens)
        for at in starts:
            if (word := tokens.string(at)) and tokens[at + 1] not in ("|", "~", "+", "%", "."):
                self.facts.inclusions.append(Inclusion(word, variables, is_isolated, is_optional, macros))

    def _bound(self, start: int) -> Bound:
        """Of the expression that starts there, if that is one term."""
        tokens = self._tokens
        term, end = self._term(start)
        while tokens[end] == "|" and tokens[end + 1] in self._dialect.keeping_filters:
            end += 2
            end = end + 2 if tokens[end] == ":" else tokens.after_brackets(end) if tokens[end] == "(" else end
        is_filtered = tokens[0] == "for" and tokens[end] == "if"
        is_whole = tokens[end] in ("", ",", "as", "only", "reversed") or tokens[end + 1] == "=" or is_filtered
        return Bound("value", term) if term and is_whole else _UNKNOWN

    def _term(self, start: int) -> tuple[Term | None, int]:
        tokens, at = self._tokens, start + 1
        if not tokens[start].isidentifier() or tokens[start] in self._dialect.keywords:
            return None, start
        words = [tokens.words[start]]
        while tokens[at] in (".", "(", "["):
            if tokens[at] == "[" or (tokens[at] == "." and not tokens[at + 1].isidentifier()):
                words.append(Word("", tokens.words[at].offset))
            elif tokens[at] == ".":
                words.append(tokens.words[at + 1])
            at = at + 2 if tokens[at] == "." else tokens.after_brackets(at)
        scopes = (block.variables for block in reversed(self._open))
        return Term(tuple(words), next((own[tokens[start]] for own in scopes if tokens[start] in own), None)), at

    def _expressions(self, start: int) -> None:
        tokens = self._tokens
        for at in range(start, len(tokens)):
            before, after = tokens[at - 1], tokens[at + 1]
            if before == "|" and tokens[at].isidentifier():
                count, keywords = tokens.counted(tokens.listed(at + 1)) if after == "(" else (after == ":", ())
                self.facts.helpers.append(HelperCall("filter", tokens.words[at], count + 1, keywords))
            elif before not in (".", "is", "macro") and after != "=" and (term := self._term(at)[0]):
                self.facts.terms += [term] if term.words[1:] else []
                if after == "(" and not term.bound:
                    call = HelperCall("function", tokens.words[at], *tokens.counted(tokens.listed(at + 1)))
                    self.facts.helpers.append(call)
