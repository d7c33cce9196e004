"""What a file that is not source code is, by its path."""

import re
from typing import Literal

TextKind = Literal["asset", "derived", "document", "page", "xml", "schema", "code", "tooling", "settings"]

# The first that fits decides.
_KINDS: dict[TextKind, re.Pattern[str]] = {
    "asset": re.compile(
        r"(?<!\.module)\.(?:s?css|sass|less|styl)$|\.(?:png|jpe?g|gif|ico|webp|avif|bmp|tiff?|svg|woff2?|[ot]tf|eot|pdf"
        r"|mp[34]|ogg|wav|webm|gz|xz|bz2|zip|tar|jar|whl|mo|pyc|so|dll|exe|class|wasm|db|sqlite3?)$",
        re.IGNORECASE,
    ),
    # They repeat names without using them.
    "derived": re.compile(
        r"(?:^|/)(?:locales?|lang|translations?|i18n|l10n)/(?!.*\.html?$)|[.-]lock(?:\.\w+|b|file)?$"
        r"|(?:^|/)(?:go\.sum|npm-shrinkwrap\.json|(?:CHANGE|HISTORY|NEWS|LICEN[CS]E|COPYING|AUTHORS)[^/]*)$"
        r"|\.(?:pot?|xlf|xliff|arb|strings|map|log|min\.\w+)$"
    ),
    "page": re.compile(
        r"\.(?:x?html?|jinja2?|j2|twig|hbs|handlebars|mustache|njk|liquid|te?mpl|tpl|gohtml|gotmpl|ftlh?|vm|pug|mako|eta"
        r"|latte|tera|peb|jte|mjml)$|^(?!(?:.*/)?docs?/)(?:.*/)?templates?/(?!(?:.*/)?README)"
    ),
    "document": re.compile(r"\.(?:md|markdown|rst|txt|adoc|org|tex)$|(?:^|/)(?:README|NOTICE|INSTALL|TODO)[^/]*$"),
    "tooling": re.compile(
        r"(?:^|/)(?:\.(?!env)[^/]+(?:/|$)|(?:[\w.-]*(?:Dockerfile|Makefile|[jJ]ustfile|compose|CODEOWNERS)[^/]*"
        r"|package\.json|[jt]sconfig[^/]*|pyproject\.toml|setup\.cfg|tox\.ini|Cargo\.toml|go\.mod|pom\.xml|mkdocs\.yml)$)"
    ),
    "xml": re.compile(r"\.(?:xml|a?xaml|fxml|ui|glade|plist|storyboard|xib|xslt?|config|zcml)$"),
    "schema": re.compile(r"\.(?:sql|graphqls?|gql|prisma|thrift|avsc|xsd|wsdl|feature|robot)$"),
}


def kind_by_name(path: str) -> TextKind:
    for kind, pattern in _KINDS.items():
        if pattern.search(path):
            return kind
    return "settings"
