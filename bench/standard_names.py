"""Writes the names that a standard library declares, which keep a method of the same name from being `sole`.

python bench/standard_names.py python TYPESHED/stdlib
python bench/standard_names.py javascript node_modules/typescript/lib node_modules/@types/node
"""

import argparse
from importlib import import_module
from pathlib import Path

from bridge.languages.language import models_folder

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("language")
    parser.add_argument("folders", nargs="+", help="with the library's stubs or declarations")
    options = parser.parse_args()
    language = import_module(f"bridge.languages.{options.language}").LANGUAGE()
    files = (Path(path) for folder in options.folders for path in language.library_files(folder))
    names = sorted({name.decode() for file in files for name in language.declared_names(file.read_bytes())})
    target = models_folder(language.models) / "standard_names.txt"
    target.write_text("".join(f"{name}\n" for name in names if not name.startswith("_") and not name.isupper()))
    print(len(names), "names in", target)
