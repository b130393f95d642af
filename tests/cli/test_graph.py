import pytest
from plans import table

CHAIN = (
    table("a", "DOWNSTREAM")
    + table("b", "DOWNSTREAM", "a", options="REFRESH_MODE = FULL")
    + table("c", "1 hour", "b")
    + table("d", "1 hour", "DYNAMIC_TABLE_REFRESH_BOUNDARY(a)")
)


def test_the_tree_shows_each_table_once(workspace):
    assert workspace.write({"p.sql": CHAIN}).run("graph").stdout.splitlines()[:7] == [
        "C  FULL, 1 hour",
        "└── B  FULL, 1 hour",
        "    └── A  ADAPTIVE, 1 hour",
        "        └── ORDERS",
        "",
        "D  ADAPTIVE, 1 hour",
        "└── A  ADAPTIVE, 1 hour  (refresh boundary)  (see above)",
    ]


@pytest.mark.parametrize(
    ("arguments", "names"),
    [([], "ORDERS A B C D"), (["--focus", "b"], "ORDERS A B C"), (["--focus", "c", "--depth", "1"], "B C")],
)
def test_a_neighbourhood(workspace, arguments, names):
    graph = workspace.write({"p.sql": CHAIN}).json("graph", *arguments)
    assert {node["name"] for node in graph["nodes"]} == set(names.split())
    assert len(graph["edges"]) == len(graph["nodes"]) - 1


def test_dot_and_mermaid_are_coloured_by_mode_and_keep_names_as_text(workspace):
    workspace.write({"p.sql": table('"</script>""]\\"', "1 hour", options="REFRESH_MODE = FULL")})
    dot = workspace.run("graph", "--format", "dot").stdout
    assert r'n1 [label="\"</script>\"\"]\\\"\nFULL, 1 hour", fillcolor="#fdecc8"' in dot
    assert "n0 -> n1;" in dot
    mermaid = workspace.run("graph", "--format", "mermaid").stdout
    assert 'n1["#34;#60;#47;script#62;#34;#34;#93;#92;#34;<br>FULL, 1 hour"]:::full' in mermaid
    assert "n0 --> n1" in mermaid
