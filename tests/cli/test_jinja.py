"""The Jinja module against Python's Jinja2, on seeded generated templates."""

import random

import jinja2
import pytest
from styles_support import scripts

PRELUDE = (
    "{% set n = 7 %}{% set word = 'Daily sales_2' %}{% set nums = [3, -1, 4, 1, 5] %}"
    "{% set words = ['pear', 'Apple', 'fig', 'apple'] %}{% set sizes = {'b': 2, 'a': 10, 'C': 1} %}"
    "{% set rows = [{'k': 'x', 'v': 2}, {'k': 'y', 'v': 0}, {'k': 'x', 'v': 1}] %}{% set ns = namespace(total=0) %}"
    "{% macro pair(a, b='-', c=2) %}[{{ a }}|{{ b }}|{{ c }}]{% endmacro %}"
    "{% macro wrap(tag) -%} ({{ tag }}:{{ caller(n) }}) {%- endmacro %}"
    "{% macro rest() %}{{ varargs }}{{ kwargs | dictsort }}{% endmacro %}"
    "{% import 'library.j2' as library %}{% from 'library.j2' import twice as double %}"
)
LIBRARY = {
    "library.j2": "{% set unit = 'kg' %}{% macro twice(x) %}{{ x }}{{ x }}{{ unit }}{% endmacro %}",
    "part.j2": "(part {{ n }})",
}

# A capital letter in angle brackets is replaced by one of its own choices: Integer, String, Boolean, Numbers, Words...
GRAMMAR = {
    "I": (
        ["0", "1", "2", "-3", "12", "n", "ns.total", "sizes.a", "sizes['b']", "nums[-1]", "nums.2", "rows[0].v"],
        """<I> + <I>; <I> - <I> * <I>; (<I>) // 3; (<I>) % 5; (<I>) % -4; (<I>) // -2; -(<I>); ((<I>) % 9) ** 2;
        (<S>) | length; (<N>) | sum; (<I>) | abs; (<I> if <B> else <I>); ((<N>) + [0]) | max; ((<N>) + [9]) | min;
        '42' | int; 'x' | int(5); ((<I>) / 2) | int; (<S>).find('a'); (<S>).count('a'); sizes.get('z', <I>);
        rows | sum(attribute='v')""",
    ),
    "S": (
        ["'a'", '"it\'s"', "''", "' pad '", "word", "'é\\tx'", "'a' 'b'", "words[1]", "library.unit", "'x-y z'"],
        """<S> ~ <S>; (<S>) ~ (<I>); (<S>) + (<S>); (<S>) * 2; (<S>) | replace('a', 'xy'); (<S>) | trim;
        word | upper; word | lower; word | title; word | capitalize; word.title(); (<W>) | join('-'); (<N>) | join;
        (<S>)[1:]; (<S>)[::-1]; (<S>)[:-2]; (<S>).strip('a '); (<S>).replace('', '.', 2); missing | default(<S>);
        (<S>) | default('none', true); '%s=%03d' | format(<S>, <I>); '%.2f %5s|%-4d' % (<I>, <S>, <I>);
        '{}/{x}/{:>4}'.format(<S>, <I>, x=<B>); pair(<I>); pair(<S>, c=<I>); pair(b=<B>, a=<N>); library.twice(<I>);
        double(<S>); rest(<I>, z=<S>); pair(*[1, 2], **{'c': <I>}); (<I>) | string; ', '.join(<W>); (<S> or <S>);
        '%5.2s|%+04d|% d' % (<S>, <I>, <I>); '{:.3}{:+d}'.format((<S>) | string, <I>); ((<I>) | string).zfill(4);
        '{0:0>3}{0:<04d}{0:*^7x}{0:+.1f}'.format(<I>); 'one\\ntwo' | indent(2, <B>); words | first; (<S>).ljust(6, '.'); ((<I>) / 4) | round(1) | string""",
    ),
    "B": (
        ["true", "False", "n is odd", "missing is defined", "none is none", "word is string", "sizes is mapping"],
        """<I> < <I>; <I> == <I>; <I> <= <I> < <I>; <S> != <S>; (<S>) >= (<S>); not <B>; <B> and <B>; (<B> or <B>);
        <I> in <N>; <S> not in <W>; 'a' in <S>; <S> in sizes; (<I>) is divisibleby 3; (<I>) is not even;
        (<S>).startswith(('a', 'D')); (<S>).endswith('2'); (<N>) == (<N>); (<I>) is number; (<I>) is gt(<I>)""",
    ),
    "N": (
        ["nums", "[]", "[2, 2,]", "range(4) | list", "range(9, 0, -4) | list", "sizes.values() | list"],
        """[<I>, <I>]; (<N>) + (<N>); (<N>) | sort; (<N>) | sort(reverse=true); (<N>) | unique | list; (<N>)[1:3];
        (<N>) | reverse | list; (<N>) | select('odd') | list; (<N>) | reject('lt', <I>) | list; (<N>)[::2];
        (<W>) | map('length') | list; rows | selectattr('k', 'equalto', 'x') | map(attribute='v') | list""",
    ),
    "W": (
        ["words", "sizes | list", "word.split()", "words | map('upper') | list"],
        """[<S>, <S>]; (<W>) | sort; (<W>) | sort(case_sensitive=true); (<S>).split('a'); (<S>).rsplit(' ', 1);
        (<W>) | unique | list; (<W>) | select | list; rows | rejectattr('v') | map(attribute='k') | list""",
    ),
    "X": (
        ["<I>", "<S>", "<B>", "<N>", "<W>", "(<I>) / 8", "(<I>, <S>)", "{'k': <N>, 2: none}", "'y' if <B>", "1.5e3"],
        """sizes | dictsort; sizes | dictsort(by='value'); sizes | tojson; (<N>) | batch(2, 0) | list; <X>; <X>""",
    ),
    "T": (
        [" text ", "\n  line\n", "<{> <X> <}>", "<{> <X> <}>", " {#- note -#} ", "<%> include 'part.j2' <$>"],
        """<T><T><T>; <%> if <B> <$><T><%> elif <B> <$><T><%> else <$><T><%> endif <$>;
        <%> for i in <N> <$><{> i <}>.{{ loop.index }}{{ ',' if not loop.last }}<T><%> else <$><T><%> endfor <$>;
        <%> for i in <N> if i > 1 <$>{{ loop.revindex0 }}{{ loop.cycle('a', 'b') }}{{ loop.previtem }}<%> endfor <$>;
        <%> for k, v in sizes.items() | list <$>{{ k }}={{ v }}{% set n = v %}<T><%> endfor <$>{{ n }};
        <%> for i in <N> <$>{% if i > 3 %}{% break %}{% endif %}{% set ns.total = ns.total + i %}<%> endfor <$>;
        <%> for k, same in rows | groupby('k') <$>{{ k }}{{ same | length }}<%> endfor <$>;
        <%> set n = (<I>) % 50 <$><T>; <%> set a, b = <I>, <S> <$>{{ b }}{{ a }}; <%> do nums.append(<I>) <$>;
        <%> set held | trim <$><T><%> endset <$>{{ held }}; <%> with n = <I> <$><T><%> endwith <$>;
        <%> filter replace('e', 'E') <$><T><%> endfilter <$>; <%> call(x) wrap(<S>) <$>{{ x }}<T><%> endcall <$>;
        <%> raw <$> as it is <%> endraw <$>; <%> do sizes.update({'d': <I>}) <$>""",
    ),
}
DELIMITERS = {"{": ["{{", "{{-"], "}": ["}}", "-}}"], "%": ["{%", "{%-"], "$": ["%}", "-%}"]}


def expand(chooser, text, depth):
    first, bracket, rest = text.partition("<")
    if not bracket:
        return text
    if rest[1:2] != ">":
        return first + bracket + expand(chooser, rest, depth)
    if rest[0] in DELIMITERS:
        choice = chooser.choice(DELIMITERS[rest[0]])
    else:
        leaves, branches = GRAMMAR[rest[0]]
        deeper = depth > 0 and chooser.random() < 0.75
        choice = expand(
            chooser, chooser.choice(branches.split(";")).strip() if deeper else chooser.choice(leaves), depth - 1
        )
    return first + choice + expand(chooser, rest[2:], depth)


@pytest.mark.parametrize("seed", range(3))
def test_generated_templates_render_as_in_jinja2(workspace, seed):
    chooser = random.Random(seed)
    python = jinja2.Environment(
        loader=jinja2.DictLoader(LIBRARY), extensions=["jinja2.ext.do", "jinja2.ext.loopcontrols"]
    )
    # In a comment, so that the output need not be SQL. `missing` is undefined, where a free name would be unbound.
    frame = "{% set missing = {}.nothing %}" + PRELUDE + "/* BODY */"
    templates = {
        f"{n:03}.sql": frame.replace("BODY", expand(chooser, "<T><T>{{ <X> }}{{ <X> }}", 3)) for n in range(200)
    }
    ours = {script["file"]: script["sql"] for script in scripts(workspace.write({**templates, **LIBRARY}))}
    for name, template in templates.items():
        assert ours[name] == python.from_string(template).render(), template.partition("/*")[2]
