"""Short texts that would expand without end are stopped by a limit that the finding names."""

import pytest
from confinement import messages, plan_confined, verdicts
from helpers import dynamic

NEIGHBOUR = {"neighbour.sql": dynamic("neighbour", "SELECT id FROM raw")}
NS = "{% set ns = namespace(a=[], b=[], s='x') %}"


def repeated(count, body):
    return f"{{% for i in range({count}) %}}{body}{{% endfor %}}"


def doubling_locals(pattern, use):
    lines = "".join(f"  a{i + 1} = {pattern.format(f'local.a{i}')}\n" for i in range(60))
    return f'locals {{\n  a0 = "x"\n{lines}}}\nresource "snowflake_execute" "t" {{\n  execute = "${{{use}}}"\n}}\n'


DOUBLE_LISTS = NS + repeated(60, "{% set ns.a = [ns.a, ns.a] %}{% set ns.b = [ns.b, ns.b] %}")
TEMPLATES = {
    "loops in loops": repeated(100_000, repeated(100_000, "")),
    "output": repeated(100_000, "{{ 'x' * 100000 }}"),
    "a doubling string": NS + repeated(60, "{% set ns.s = ns.s ~ ns.s %}"),
    "doubling lists, compared": DOUBLE_LISTS + "{{ ns.a == ns.b }}",
    "doubling lists, printed": DOUBLE_LISTS + "{{ ns.a }}",
    "many large strings": "{% set all = ['x' * 1000000] * 100000 %}",
    "large strings, kept": NS + repeated(100_000, "{% do ns.a.append('x' * 1000000) %}"),
    "a large search": "{% set all = range(1000000) | list %}" + repeated(1_000_000, "{{ -1 in all }}"),
    "a large sum": "{{ ([range(1000) | list] * 100000) | sum(start=[]) }}",
    "insertions": "{% set all = range(1000000) | list %}" + repeated(400_000, "{% do all.insert(0, 1) %}"),
    "a macro that calls itself": "{% macro m() %}{{ m() }}{% endmacro %}{{ m() }}",
    "a deep macro that calls itself": f"{{% macro m() %}}{{{{ {'[' * 400}m(){']' * 400} }}}}{{% endmacro %}}{{{{ m() }}}}",
    "a macro that calls itself twice": "{% macro m(n) %}{% if n %}{{ m(n - 1) }}{{ m(n - 1) }}{% endif %}{% endmacro %}{{ m(60) }}",
    "lists appended to lists": NS + repeated(100_000, "{% set next = [] %}{% do next.append(ns.a) %}{% set ns.a = next %}"),
    "SnowSQL variables": "!define a=x\n" + "!define a=&a&a\n" * 60 + "SELECT &a;\n" * 1000,
}  # fmt: skip
EXPANSIONS = {name: {"t.sql": text} for name, text in TEMPLATES.items()} | {
    "YAML aliases": {"dbt_project.yml": "name: shop\na0: &a0 x\n" + "".join(f"a{i + 1}: &a{i + 1} [*a{i}, *a{i}]\n" for i in range(60))},
    "HCL strings": {"main.tf": doubling_locals('"${{{0}}}${{{0}}}"', "local.a60")},
    "HCL lists, flattened": {"main.tf": doubling_locals("[{0}, {0}]", "length(flatten(local.a60))")},
    "HCL loops": {"main.tf": doubling_locals("{0}", "length([for a in range(1000000) : length([for b in range(1000000) : b])])")},
    "HCL references in a loop": {"main.tf": 'locals {\n  a = local.a\n}\nresource "snowflake_execute" "t" {\n  execute = local.a\n}\n'},
    "HCL modules": {
        f"{'m/' * level}main.tf": 'module "m" {\n  source = "./m"\n  count = 1000\n}\n' if level < 5 else "" for level in range(6)
    },
    "SnowSQL includes": {f"s{i}.sql": f"!source s{i + 1}.sql\n" * 2 if i < 20 else "" for i in range(21)},
}  # fmt: skip


@pytest.mark.release_only
@pytest.mark.parametrize("name", EXPANSIONS)
def test_expansion_is_stopped(workspace, name):
    workspace.write({f"project/{path}": text for path, text in EXPANSIONS[name].items()} | NEIGHBOUR)
    plan = plan_confined(workspace)
    assert "limit" in messages(plan)
    assert plan["coverage"]["failed"] >= 1
    assert verdicts(plan)["NEIGHBOUR"] == "INCREMENTAL"


@pytest.mark.parametrize(
    "template",
    [
        "{% set a = [] %}{% do a.append([a]) %}",
        "{% set ns = namespace() %}{% set ns.a = {'b': ns} %}",
        "{% set a = " + "1 < (" * 40 + "2" + ") < 3" * 40 + " %}",
    ],
)
def test_what_would_never_end_is_named(workspace, template):
    assert "is not supported" in messages(plan_confined(workspace.write({"t.sql": template})))


@pytest.mark.release_only
def test_a_list_that_grew_deep_at_its_end_is_freed(workspace):
    grow = "{% set ns.b = ns.a %}" + repeated(200_000, "{% do ns.b.append([]) %}{% set ns.b = ns.b[0] %}")
    plan = plan_confined(workspace.write({"t.sql": NS + grow + dynamic("t", "SELECT id FROM raw")}))
    assert (verdicts(plan), plan["coverage"]["failed"]) == ({"T": "INCREMENTAL"}, 0)
