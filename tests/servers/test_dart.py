"""Dart before `dart pub get`."""


def test_a_bare_call_outside_every_type_is_of_no_method(repo):
    repo.write({
        "pubspec.yaml": "name: shop\nenvironment:\n  sdk: ^3.3.0\ndev_dependencies:\n  test: any\n",
        "lib/rule.dart": "class Rule {\n  bool test(int code) => true;\n}\n",
        "test/rule_test.dart": """
            import 'package:shop/rule.dart';
            import 'package:test/test.dart';

            void main() {
              test('a rule', () {
                Rule().test(1); // resolved
                Rule()..test(2); // resolved
                fromTheMissingPackage()..test(3); // possible
              });
            }

            extension on Missing {
              bool check() => test(4); // possible
            }
        """,
    })  # fmt: skip
    assert repo.callers("Rule.test", all=True) == repo.marked()
    assert any("(test)" in note and "dart pub get" in note for note in repo.notes)
