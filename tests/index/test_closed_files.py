"""TypeScript's server is asked about files that are not open in it."""

import os

PAY = "export class Card { pay() {} }\nexport class Cash { pay() {} }\n"


def test_files_in_a_project_beside_it_and_in_none_are_all_bound(repo):
    use = 'import {{ Card }} from "{}";\nnew Card().pay(); // resolved\n'
    repo.write({f"loose/m{number}.js": f"export const value = {number};\n" for number in range(210)})
    repo.check_callers("Card.pay", {
        "app/tsconfig.json": '{"include": ["src"]}',
        "app/src/pay.ts": PAY,
        "app/src/inside.ts": use.format("./pay"),
        "app/scripts/beside.ts": use.format("../src/pay"),
        "loose/outside.ts": use.format("../app/src/pay"),
    })  # fmt: skip


def test_an_edit_of_a_closed_file_is_seen_though_its_size_and_time_are_kept(repo):
    repo.write({"tsconfig.json": "{}", "a.ts": PAY, "z.ts": 'import { Card, Cash } from "./a";\nnew Card().pay();\n'})
    assert repo.callers("Card.pay") == {("z.ts", 2): "resolved"}
    before = os.stat(repo.root / "z.ts")
    repo.edit("z.ts", "new Card", "new Cash")
    os.utime(repo.root / "z.ts", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert (repo.callers("Card.pay"), repo.callers("Cash.pay")) == ({}, {("z.ts", 2): "resolved"})


def test_values_are_not_followed_in_built_code(repo):
    caller = "export function spend(card) {\n  card.pay();\n}\nspend(new Card());\n"
    repo.write({
        "pay.js": PAY,
        "use.js": f'import {{ Card }} from "./pay.js";\n{caller}',
        "dist/use.js": f'import {{ Card }} from "../pay.js";\n{caller}',
    })  # fmt: skip
    assert repo.callers("Card.pay", all=True) == {("use.js", 3): "dispatch", ("dist/use.js", 3): "possible"}


def test_a_large_tracked_dist_is_bound_and_gets_no_file(repo):
    repo.write({f"dist/m{number}.js": f"export const value = {number};\n" for number in range(40)})
    repo.write({"tsconfig.json": "{}", "pay.ts": PAY, "dist/pay.js": PAY})
    repo.write({"dist/use.js": 'import { Card, Cash } from "./pay.js";\nnew Card().pay();\nnew Cash().pay();\n'})
    before = repo.git("status", "--porcelain", "-uall")
    assert repo.callers("dist/pay.js::Card.pay") == {("dist/use.js", 2): "resolved"}
    assert repo.callers("pay.ts::Card.pay") == {}
    assert repo.git("status", "--porcelain", "-uall") == before
