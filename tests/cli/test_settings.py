import pytest
from plans import GB, Plan, table

SQL = table("db.a.sales", "1 hour", "db.raw.orders") + table("db.b.sales", "1 hour", "db.raw.orders")


@pytest.mark.parametrize(
    ("toml", "line", "message"),
    [
        ("[acount]", 1, "did you mean `account`"),
        ("[account]\ncredit_prize = 3", 2, "did you mean `credit_price`"),
        ("[sources.orders]\n\nrows = -5", 3, "a number from 0"),
        ("[sources.orders]\nrows = nan", 2, "a number from 0"),
        ('[sources.orders]\nbytes = "5 GiBs"', 2, "KB, MB, GB, TB or PB"),
        ('[sources.orders]\nloads_every = "2 fortnights"', 2, '"continuous" or "never"'),
        ("[sources.orders]\nloads_every = 5", 2, "a duration"),
        ("[sources]\nrows = 5", 2, "needs the name of an object"),
        ('[warehouses.wh]\nsize = "HUGE"', 2, "XSMALL, SMALL"),
        ("[warehouses.wh]\ngeneration = 3", 2, "from 1 to 2"),
        ("[sources.ordrs]\nrows = 5", 2, "did you mean DB.RAW.ORDERS?"),
        ("[tables.sales]\nrows = 5", 2, "write one of DB.A.SALES, DB.B.SALES"),
        ("[warehouses.other]", 1, "one of WH"),
        ('[functions]\nf = "fast"', 2, "incremental, select-only"),
        ("novelty = true\nversion = 2", 2, "the only version"),
        ("[account\n", 1, "not valid TOML"),
        ("[=]", 1, "not valid TOML"),
        ("[[[a]]]", 1, "not valid TOML"),
        ("a = [}", 1, "not valid TOML"),
        ("[account]\ncafé = 1", 2, "saw 'é'"),
        ("a = 1é", 1, "not valid TOML"),
        ("a = 、", 1, "not valid TOML"),
        ('a = """\\é"""', 1, "not valid TOML"),
        ("[" + "a." * 100_000 + "a]", 1, "limit of 500 parts"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_wrong_setting_is_refused_with_its_place(workspace, toml, line, message):
    done = workspace.write({"p.sql": SQL, "dtplan.toml": toml}).run("plan")
    assert (done.returncode, done.stdout) == (2, "")
    assert f"dtplan.toml:{line}:" in done.stderr
    assert message in done.stderr


CLEAN = '# café\n[sources."RAW.ORDERS"]\nbytes = "2 GB"\n'


@pytest.mark.parametrize(
    "toml",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.encode("cp1252"),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(" ", "\u00a0"),
        '[sources.raw.orders]\nbytes = "2048mb"',
        "sources.Orders.bytes = 2_147_483_648",
    ],
)
def test_settings_as_people_write_them(workspace, toml):
    assert Plan(workspace, SQL, toml)["SALES"]["storage_bytes"]["active"] == 2 * GB


def test_letters_of_any_script_reach_the_settings(workspace):
    toml = '[variables]\nword = """\\\n  é、😀\\u00e8"""\n'
    done = workspace.write({"p.sql": "SELECT '{{ word }}';", "dtplan.toml": toml}).run("render")
    assert "'é、😀è'" in done.stdout


def test_a_syntax_error_is_shown_when_the_settings_name_that_statements_source(workspace):
    broken = table("sales", "1 hour", "orders WHERE (")
    done = workspace.write({"p.sql": broken, "dtplan.toml": "[sources.orders]\nrows = 5"}).run("check")
    assert "p.sql:1" in done.stdout + done.stderr
