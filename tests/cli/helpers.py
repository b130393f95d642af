"""Shorthands for writing projects and reading plans."""


def dynamic(name, query, options="", lag="'1 hour'"):
    return f"CREATE OR REPLACE DYNAMIC TABLE {name} TARGET_LAG = {lag} WAREHOUSE = wh {options} AS\n{query};\n"


def rules(items):
    """The rule ids of reasons or findings, in order."""
    return [item["rule"] for item in items]


def text_at(text, place):
    lines = text.split("\n")[place["line"] - 1 : place["end_line"]]
    lines[-1] = lines[-1][: place["end_column"] - 1]
    return "\n".join(lines)[place["column"] - 1 :]
