"""Scripts that only load data, beside the time that it takes to read their bytes and count their lines."""

import sys
from pathlib import Path

from measure import best_in_turns

MEGABYTES = 200
ROW = "({0}, 'Customer {0}', 'c{0}@example.com', '2026-01-01 10:00:00', 12.50, NULL)"

# Name: (what starts a statement, a row, what stands between two rows, rows in a statement).
DUMPS = {
    "INSERTs of a row": ("INSERT INTO customers (id, name, email, seen_at, spent, note) VALUES ", ROW, "", 1),
    "INSERTs of 1,000 rows": ("INSERT INTO customers VALUES\n", ROW, ",\n", 1000),
    "INSERTs of JSON": ("INSERT INTO events VALUES\n", """({0}, '{{"kind": "click", "id": {0}}}')""", ",\n", 1000),
    "INSERTs with AT&T": ("INSERT INTO firms VALUES\n", ROW.replace("Customer", "AT&T"), ",\n", 1000),
    "UPDATEs": ("UPDATE customers SET ", "email = 'c{0}@example.com', spent = 12.50 WHERE id = {0}", "", 1),
}


def write_dump(file: Path, name: str, megabytes: int) -> None:
    start, row, between, rows = DUMPS[name]
    statements = (between.join(row.format(i + j) for j in range(rows)) for i in range(0, 10_000, rows))
    block = "".join(f"{start}{statement};\n" for statement in statements)
    with file.open("w") as out:
        for _ in range(megabytes * 10**6 // len(block)):
            out.write(block)
        out.write("CREATE DYNAMIC TABLE t TARGET_LAG = '1 hour' WAREHOUSE = wh AS SELECT id FROM customers;\n")


def run(binary: Path, scratch: Path) -> None:
    file = scratch / "dump.sql"
    for name in DUMPS:
        write_dump(file, name, MEGABYTES)
        count_lines = "import sys; open(sys.argv[1]).read().count('\\n')"
        ours, reading = best_in_turns([[binary, "check", file], [sys.executable, "-c", count_lines, file]], 3)
        print(f"{name}: {ours.seconds:.2f} s, {ours.megabytes:.0f} MB; Python reads it in {reading.seconds:.2f} s")
