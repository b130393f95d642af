"""Rewrites that keep a query's meaning never add or hide a blocker."""

import random
import re

import pytest
from helpers import dynamic

# Each clause's choices, with the rule that the choice breaks. @a and @b are aliases.
CHOICES = {
    "item": [
        ("@a.n + 1", None),
        ("SUM(@a.n) OVER (PARTITION BY @a.g)", None),
        ("AI_COMPLETE('m', @a.s)", None),
        ("CURRENT_TIMESTAMP()", "clock-function"),
        ("UUID_STRING()", "random-function"),
        ("MEDIAN(@a.n) OVER (PARTITION BY @a.g)", "exact-percentile"),
        ("(SELECT MAX(n) FROM u)", "subquery-expression"),
    ],
    "join": [
        ("", None),
        ("JOIN u @b ON @a.k < @b.k", None),
        ("LEFT JOIN u @b ON @a.k = @b.k AND @b.g = 'x'", None),
        (", LATERAL FLATTEN(@a.list) @b", None),
        ("FULL JOIN u @b ON @a.k = @b.k AND @a.d >= @b.d", "outer-join-inequality"),
        (", LATERAL (SELECT n FROM u WHERE k = @a.k) @b", "lateral-subquery"),
    ],
    "where": [
        ("", None),
        ("WHERE @a.d > CURRENT_DATE - 7", None),
        ("WHERE @a.g IN ('x', 'y')", None),
        ("WHERE @a.k NOT IN (SELECT k FROM u)", "subquery-expression"),
        ("WHERE @a.r = CURRENT_ROLE()", "context-function"),
    ],
    "tail": [
        ("", None),
        ("UNION ALL SELECT k, n FROM u", None),
        ("ORDER BY 1", None),
        ("EXCEPT SELECT k, n FROM u", "set-difference"),
        ("LIMIT 5", "row-limit"),
    ],
}
ALIASES = ["o", "r", "final", "copy", "rollup_", '"EXCEPT"', '"left join"', "u2", "median", "random"]


def random_query(rng, source):
    chosen = {clause: rng.choice(choices) for clause, choices in CHOICES.items()}
    text = "SELECT @a.k, {item} AS n FROM {source} @a {join} {where} {tail}"
    parts = {clause: choice[0] for clause, choice in chosen.items()}
    return text.format(source=source, **parts), {choice[1] for choice in chosen.values()} - {None}


def with_aliases(rng, query):
    a, b = rng.sample(ALIASES, 2)
    return query.replace("@a", a).replace("@b", b)


def reformatted(rng, query):
    def respell(match):
        word = match.group()
        if word.isspace():
            return rng.choice([" ", "\n", "\r\n\t", " /* LIMIT 1 */ ", " -- EXCEPT\n"])
        return word if word[0] in "'\"" else rng.choice([str.upper, str.lower, str.title])(word)

    return re.sub(r"'[^']*'|\"[^\"]*\"|\s+|\w+", respell, query)


@pytest.mark.parametrize("seed", range(8))
def test_blockers_survive_rewrites(workspace, seed):
    rng = random.Random(seed)
    statements, expected = [], {}
    for i in range(40):
        query, blockers = random_query(rng, "t")
        for depth in range(rng.randrange(4)):
            query = with_aliases(rng, query)
            if rng.random() < 0.5:
                query = f"WITH c{depth} AS ({query}) SELECT * FROM c{depth}"
            else:
                statements.append(f"CREATE VIEW v{i}_{depth} AS {reformatted(rng, query)};")
                query = f"SELECT k, n FROM v{i}_{depth}"
        statements.append(dynamic(f"d{i}", reformatted(rng, with_aliases(rng, query)), "REFRESH_MODE = INCREMENTAL"))
        expected[f"D{i}"] = blockers
    rng.shuffle(statements)
    tables = workspace.write({f"{i:03}.sql": statement for i, statement in enumerate(statements)}).tables()

    assert {name: {reason["rule"] for reason in table["reasons"]} for name, table in tables.items()} == expected
    assert all(table["verdict"] == ("REJECTED" if expected[name] else "INCREMENTAL") for name, table in tables.items())
