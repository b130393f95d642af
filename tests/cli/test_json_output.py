"""Large JSON documents are printed in pieces. They must read as if they had been printed whole."""

import json
import re

import pytest
from git_support import table

COMMANDS = [
    "plan --format json --growth 2,1000 --months 4 --monthly-growth 50% --set account.credit_price=2.75",
    "plan --format json --sweep account.credit_price=2,3",
    "check --format json",
    "graph --format json",
    "lineage --format json",
    "lineage --format openlineage",
]


def tables(count):
    return {"p.sql": "\n".join(table(f"t{i}", "SELECT id, RANDOM() AS r FROM orders") for i in range(count))}


def without_numbers(text):
    return re.sub(r"\d[\d.e+-]*", "0", text)


def assert_laid_out_as_a_whole(text):
    whole = json.dumps(json.loads(text), indent=2, ensure_ascii=False) + "\n"
    assert without_numbers(text).splitlines() == without_numbers(whole).splitlines()


@pytest.mark.parametrize("count", [0, 1, 16, 17])
@pytest.mark.parametrize("command", COMMANDS)
def test_the_pieces_join_up(workspace, command, count):
    assert_laid_out_as_a_whole(workspace.write(tables(count)).run(*command.split()).stdout)


def test_a_long_array_keeps_its_order_on_any_number_of_threads(workspace):
    workspace.write(tables(1025))
    one, many = (workspace.run("lineage", "--format", "openlineage", "--jobs", jobs).stdout for jobs in (1, 7))
    assert one == many
    assert_laid_out_as_a_whole(one)
    assert sorted(event["job"]["name"] for event in json.loads(one)) == sorted(f"T{i}" for i in range(1025))


@pytest.mark.parametrize(
    ("price", "written"),
    [
        ("3.0", "3"),
        ("2.99999999999", "3"),
        ("2.123456789012", "2.123456789"),
        ("0.000012345678901234", "1.23456789e-05"),
    ],
)
def test_numbers_have_ten_significant_digits(workspace, price, written):
    done = workspace.write(tables(1)).run("plan", "--format", "json", "--set", f"account.credit_price={price}")
    assert f'"credit_price": {written},' in done.stdout
