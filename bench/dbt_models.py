"""A whole `dtplan plan` from a dbt source tree, against `dbt parse` on the same project."""

import json
import random
import subprocess
from pathlib import Path

import real_dbt
from measure import best_seconds

MODELS = 5000
LAYERS = ["staging", "core", "marts"]

PROJECT = """
name: shop
profile: shop
vars:
  statuses: [paid, shipped, returned]
models:
  shop:
    +materialized: dynamic_table
    +snowflake_warehouse: etl_wh
    +target_lag: downstream
    staging: {+schema: staging}
    core: {+schema: core}
    marts: {+schema: marts, +target_lag: 1 hour}
"""

MACROS = "{% macro cents(column, places=2) %}round({{ column }} / 100, {{ places }}){% endmacro %}\n"

STAGING = """select id, customer_id, status, {{ cents('amount') }} as amount
from {{ source('raw', 'FEED') }}
where status in ({% for status in var('statuses') %}'{{ status }}'{{ ', ' if not loop.last }}{% endfor %})
"""

CORE = """{{ config(refresh_mode='incremental') }}
select a.id, a.customer_id, b.status, a.amount + b.amount as amount
from {{ ref('FIRST') }} as a
join {{ ref('SECOND') }} as b on a.id = b.id
"""

MART = """select customer_id,
{%- for status in var('statuses') %}
    sum(case when status = '{{ status }}' then amount end) as {{ status }}_amount,
{%- endfor %}
    count(*) as orders
from {{ ref('FIRST') }}
group by customer_id
"""


def write(models: int, folder: Path) -> None:
    chooser = random.Random(1)
    feeds = [f"feed_{number}" for number in range(max(1, models // 50))]
    sources = {"sources": [{"name": "raw", "tables": [{"name": feed} for feed in feeds]}]}
    files = {
        "dbt_project.yml": PROJECT,
        "profiles.yml": real_dbt.PROFILES,
        "macros/cents.sql": MACROS,
        "models/sources.yml": json.dumps(sources),
    }
    below = feeds
    for depth, (layer, template) in enumerate(zip(LAYERS, [STAGING, CORE, MART], strict=True)):
        names = [f"{layer}_{number}" for number in range(depth, models, len(LAYERS))]
        for name in names:
            text = template
            for slot in ["FEED", "FIRST", "SECOND"]:
                text = text.replace(slot, chooser.choice(below))
            files[f"models/{layer}/{name}.sql"] = text
        below = names
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def run(binary: Path, scratch: Path) -> None:
    project = scratch / "dbt_models"
    write(MODELS, project)
    plan = [str(binary.resolve()), "plan", "--format", "json"]
    planned = json.loads(subprocess.run(plan, cwd=project, check=True, capture_output=True).stdout)
    judged = sum(table["verdict"] != "UNKNOWN" for table in planned["dynamic_tables"])
    if judged != MODELS:
        raise SystemExit(f"dtplan judged {judged} of {MODELS} models")
    # dtplan goes first, while there is no manifest for it to read.
    ours = best_seconds(plan, cwd=project)
    theirs = best_seconds(real_dbt.PARSE, cwd=project, runs=1, env=real_dbt.environment(scratch))
    print(f"dbt project of {MODELS:,} models")
    print(f"  dtplan plan  {ours:7.2f} s")
    print(f"  dbt parse    {theirs:7.2f} s  ({theirs / ours:.0f} times as long)")
