"""What a change does to the start of a program: the cycles that it closes, and the files that it loads or not."""

from bridge.features.common.refactoring.draft import Draft
from bridge.features.common.refactoring.loading import Loading, acts_of
from bridge.features.common.refactoring.modules import file_of, importers_of, module_in
from bridge.semantics.binding.decorators import registering


class Startup:
    def __init__(self, draft: Draft, after: Draft) -> None:
        self._draft = draft
        self._after = after
        self._old, self._new = Loading(draft), Loading(after)
        self._was = {moved: path for path, moved in draft.moved.items() if path not in draft.deleted}
        self._tried: set[str] = set()

    def report(self, advice: str = "") -> None:
        """`advice` is for a cycle."""
        draft, after = self._draft, self._after
        for earlier in (one for one in draft.paths if one not in draft.deleted):
            path = draft.path_after(earlier)
            if path not in after.snapshot.entries or after.editor(path).moves_symbols != "anywhere":
                continue
            old = (
                {draft.path_after(one) for one in self._old.imported(earlier)}
                if earlier in draft.snapshot.entries
                else set[str]()
            )
            new = set(self._new.imported(path))
            if (new - old or path in draft.receiving) and path not in self._tried:
                self._report_ring(path, advice)
            for file in sorted(new - old):
                self._report_loaded(path, file)
            for file in sorted(old - new):
                self._report_unloaded(path, file)

    def _report_ring(self, path: str, advice: str) -> None:
        """Only if it fails from a file which could be loaded before."""
        ring = self._new.ring_around(path)
        self._tried.update(ring)
        for entry in sorted(ring):
            if not (failure := self._new.failure(entry, set(ring))):
                continue
            start, step = self._was.get(entry, entry), failure.step
            if start not in self._draft.snapshot.entries or not self._old.failure(
                start, set(self._old.ring_around(start))
            ):
                place = f"{failure.path}:{self._after.document(failure.path).line_of(step.offset)}"
                detail = (
                    f"{place} would need {step.name} before {step.file} has made it, in an import cycle from {entry}"
                )
                self._gap(path, detail, advice or "keep it where it is, or import it inside the function that needs it")
                return

    def _report_loaded(self, path: str, file: str) -> None:
        """A file that was loaded only on demand may not be fit for every run."""
        draft, snapshot = self._draft, self._draft.snapshot
        if file not in snapshot.entries or self._is_always_loaded(draft, file):
            return
        if snapshot.is_test(path) and any(map(snapshot.is_test, importers_of(draft, file))):
            return
        layout = draft.layout(file)
        places = [one.start for one in acts_of(layout)]
        tops = (one for one in draft.imports(file) if one.statement in layout.statements and not one.wanted.is_type)
        foreign = (
            one
            for one in tops
            if draft.editor(file).rank(snapshot, file, one.wanted) == draft.editor(file).foreign_rank
        )
        places += [one.extent.start for one in foreign if self._is_only_user(file, one.wanted.module.partition(".")[0])]
        if places := [one for one in places if not draft.is_cut(file, one)]:
            line = layout.document.line_of(min(places))
            detail = f"{path} would always load {file}, which nothing does today, and so run its line {line}"
            self._gap(path, detail, "choose another destination, or apply the patch if that line is harmless")

    def _is_only_user(self, file: str, package: str) -> bool:
        snapshot = self._draft.snapshot
        others = (one for one in snapshot.holding(package, snapshot.family_of(file)) if one != file)
        imports = (
            each for one in others if not snapshot.is_test(one) for each in self._draft.document(one).facts.imports
        )
        return all(one.module.partition(".")[0] != package for one in imports)

    def _report_unloaded(self, path: str, file: str) -> None:
        """A file that acts as it is loaded must still be."""
        after = self._after
        if (
            file not in after.snapshot.entries
            or after.snapshot.is_test(path)
            or after.editor(file).moves_symbols != "anywhere"
        ):
            return
        registered = (
            one
            for one in after.document(file).entities()
            if any("." in mark or after.reader.named(mark, file) for mark in registering(after.reader, one))
        )
        layout = after.layout(file)
        # What is named `_` is there only for its decorator.
        nameless = (
            at for at in layout.bindings("_") if (own := layout.statement_at(at)) and layout.text(own)[0] == "@"
        )
        places = [*(one.start for one in acts_of(layout)), *(one.part.offset for one in registered), *nameless]
        if places and file not in self._new.reached_from(path) and not self._is_always_loaded(after, file):
            detail = (
                f"nothing would load {file} any more, which acts at line {after.document(file).line_of(min(places))}"
            )
            self._gap(path, detail, f"apply the patch, then import that file in {path}")

    def _is_always_loaded(self, tree: Draft, file: str) -> bool:
        """Whether code other than tests imports it without a condition."""
        for path in (one for one in importers_of(tree, file) if not tree.snapshot.is_test(one)):
            for item in (
                one
                for one in tree.imports(path)
                if one.statement in tree.layout(path).statements and not one.wanted.is_type
            ):
                whole = module_in(tree, path, item)
                files = [file_of(tree, path, item.wanted.module), whole[1] if whole else ""]
                language = tree.reader.languages[tree.document(path).language]
                if any(file in (one, *language.packages_run(tree.snapshot, "", one)) for one in files if one):
                    return True
        return False

    def _gap(self, path: str, detail: str, fix: str) -> None:
        self._draft.reader.caveats.gap("would_break", detail, fix, self._after.document(path).language)
