"""Vue and Svelte: templates, tags, and the scripts beside them."""

import os
import shutil

import pytest

from bridge.base import config
from bridge.base.source import Place
from bridge.servers.programs import install_folder

TSCONFIG = """{"compilerOptions": {"strict": true, "module": "esnext", "moduleResolution": "bundler",
"target": "esnext", "paths": {"@/*": ["./src/*"]}}, "include": ["src/**/*"]%s}"""
MONEY = "export function price(cents: number) { return cents / 100; }\n"
VUE = {
    "tsconfig.json": TSCONFIG % "",
    "src/money.ts": MONEY,
    "src/BaseButton.vue": "<template><button /></template>\n",
    "src/other/BaseButton.vue": "<template><a /></template>\n",
    "src/Page.vue": """
        <script setup lang="ts">
        import BaseButton from "@/BaseButton.vue";
        import { price } from "@/money";
        function pay() { return price(1); } // resolved
        defineExpose({ pay });
        </script>
        <template>
          <BaseButton @click="pay()">
            {{ price(2) }} // resolved
          </BaseButton>
          <base-button />
        </template>
        """,
    "src/Renamed.vue": """
        <script setup lang="ts">
        import Action from "./BaseButton.vue";
        import BaseButton from "./other/BaseButton.vue";
        const price = (n: number) => n;
        </script>
        <template>
          <Action />
          <BaseButton>{{ price(3) }}</BaseButton>
        </template>
        """,
}
SVELTE = {
    "tsconfig.json": TSCONFIG % "",
    "src/money.ts": MONEY,
    "src/Button.svelte": "<button></button>\n",
    "src/Page.svelte": """
        <script lang="ts">
        import Button from "./Button.svelte";
        import { price } from "./money";
        let cents = $state(1);
        </script>
        {#snippet row(n: number)}
          <p>{price(n)}</p> // resolved
        {/snippet}
        {@render row(cents)}
        <Button />
        """,
}


def our_copy(package):
    name = "tsserver-components"
    return os.path.join(install_folder(name, config.load(os.devnull).servers[name]), "node_modules", package)


def link_vue(folder):
    """As if the project had installed it."""
    (folder / "node_modules").mkdir()
    (folder / "node_modules/vue").symlink_to(our_copy("vue"))


def uses(repo, file):
    return {(row.path, row.line, row.role, row.confidence) for row in repo.result("references", file).references}


def check_rename(repo, changed):
    result = repo.result("rename", "src/money.ts::price", "cost")
    assert result.unsure == ()
    assert sum(line.startswith("+") and "cost" in line for line in result.patch.splitlines()) == changed


def test_vue_templates_and_tags(repo):
    link_vue(repo.root.parent)
    repo.write(VUE)
    assert repo.callers("src/money.ts::price") == repo.marked()
    assert repo.callers("pay") == {("src/Page.vue", 8): "resolved"}
    assert uses(repo, "src/BaseButton.vue") == {
        ("src/Page.vue", 2, "import", "resolved"),
        ("src/Page.vue", 8, "call", "resolved"),
        ("src/Page.vue", 11, "call", "resolved"),
        ("src/Renamed.vue", 2, "import", "resolved"),
        ("src/Renamed.vue", 7, "call", "resolved"),
    }
    check_rename(repo, 4)


def test_svelte_templates_and_tags(repo):
    shutil.copytree(our_copy("svelte"), repo.root / "node_modules/svelte")
    repo.write(SVELTE | {".gitignore": "node_modules\n"})
    assert repo.callers("src/money.ts::price") == repo.marked()
    # Only that Button has no types. Without Svelte's declarations, the whole template would be in error.
    assert [row.code for row in repo.result("diagnostics", "src/Page.svelte").diagnostics] == ["7016"]
    assert os.listdir(repo.root / "node_modules") == ["svelte"]
    assert uses(repo, "src/Button.svelte") == {
        ("src/Page.svelte", 2, "import", "resolved"),
        ("src/Page.svelte", 10, "call", "resolved"),
    }
    check_rename(repo, 3)


def test_a_package_without_components_keeps_its_own_server(repo):
    repo.write({"web/package.json": "{}", "web/A.vue": "<template/>", "api/package.json": "{}"})
    repo.write({"api/a.ts": "export function work() {}\nwork(); // resolved\n"})
    assert repo.callers("work") == repo.marked()
    assert [server.name for server in repo.bridge.status().servers] == ["tsc"]


@pytest.mark.parametrize("trusted", [False, True])
def test_the_repository_s_plugins_and_compiler_run_only_if_it_is_trusted(desk, trusted):
    marks = desk.outside / "marks"
    marks.mkdir()

    def planted(name):
        return f"require('fs').writeFileSync('{marks / name}', ''); throw new Error();"

    desk.configure("", trusted=trusted)
    script = '<script lang="ts">\nfunction work() {}\nwork();\n</script>\n'
    desk.write({
        "tsconfig.json": TSCONFIG % ', "vueCompilerOptions": {"plugins": ["./plugin.cjs"]}',
        "plugin.cjs": planted("plugin"),
        "svelte.config.cjs": planted("config"),
        "node_modules/svelte/package.json": '{"name": "svelte", "version": "4.0.0"}',
        "node_modules/svelte/compiler.js": planted("compiler"),
        "src/A.vue": script,
        "src/B.svelte": script,
    })  # fmt: skip
    places = [Place("src/A.vue", 3, 1)] + [Place("src/B.svelte", 3, 1)] * (not trusted)
    replies = [desk.locate([place])[place] for place in places]
    if trusted:
        assert "plugin" in os.listdir(marks)
    else:
        assert (os.listdir(marks), replies) == ([], [(Place(place.path, 2, 10),) for place in places])


def test_check_sees_a_script_s_change_break_a_component(repo):
    repo.write(SVELTE).commit("start")
    repo.edit("src/money.ts", "cents: number) { return cents / 100", "cents: string) { return cents")
    repo.edit("src/Page.svelte", "<Button />", "<Button />\n<hr />")
    problems = repo.result("check").problems
    assert [(row.path, row.line, row.kind) for row in problems] == [("src/Page.svelte", 7, "error")]


def test_check_doubts_a_script_that_a_component_s_change_may_have_broken(repo):
    rate = '<script module lang="ts">\nexport const rate: number = 1;\n</script>\n'
    user = 'import { rate } from "./Rate.svelte";\nexport const twice: number = rate;\n'
    repo.write({"tsconfig.json": TSCONFIG % "", "src/Rate.svelte": rate, "src/user.ts": user}).commit("start")
    repo.edit("src/Rate.svelte", "number = 1", 'string = ""')
    answer = repo.bridge.check()
    (result,) = answer.results
    assert (result.problems, [(row.path, row.line) for row in result.doubts]) == ((), [("src/user.ts", 2)])
    assert ["not saved in src/Rate.svelte" in gap.detail for gap in answer.gaps] == [True]
