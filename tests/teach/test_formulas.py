"""Students' and instructors' Markdown, with formulas."""

import re
from html.parser import HTMLParser

import pytest
from nbconvert.filters import markdown2html

from support.classes import text_of
from tensorkata_course.teach.autograded import escape_student_html
from tensorkata_course.teach.pages import lesson_html, student_html

PICTURE = "data:image/gif;base64,R0lGODlhAQABAAAAACwAAAAAAQABAAA="


@pytest.mark.parametrize(
    ("typed", "drawn"),
    [
        ("so $x_1^2$.", "<msubsup>"),
        ("$ x_i * y_i * z $", "<msub>"),
        ("式$2x$は", "<mn>2</mn>"),
        (r"\(\frac{a}{b}\)", "<mfrac>"),
        (r"\\(\frac{a}{b}\\)", "<mfrac>"),
        (r"\[\sqrt{a}\]", "<msqrt>"),
        ("is $$a$$ here", 'display="block"'),
        ("Then\n$$\na\n=\nb\n- c\n$$\nholds", "<mo>−</mo>"),
        ("- in a list\n  $$\n  a^2\n  $$", "<msup>"),
        ("> $$\n> a^2\n> $$", "<mrow><msup>"),
        ("\\begin{align}\na &= b \\\\\nc &= d\n\\end{align}", "</mtr><mtr>"),
        (r"$$\begin{aligned}a &= b \\ c &= d\end{aligned}$$", "</mtr><mtr>"),
        (r"$$a \\ b$$", "</mtr><mtr>"),
        (r"\begin{pmatrix}1 & 2\end{pmatrix}", "</mtd><mtd>"),
        (r"$\mathbf{xy}$", "𝐱"),
        (r"$\cancel{x}$", "linear-gradient"),
        (r"$\text{new\_shape}$", "<mtext>new_shape</mtext>"),
        ("$50% x$", "<mi>x</mi>"),
        ("one\ntwo", "one<br />"),
        ("**bold** and `code`", "<strong>bold</strong> and <code>code</code>"),
    ],
)
def test_it_is_drawn(typed, drawn):
    html = student_html(typed)
    assert drawn in html
    assert not re.search(r"[$\\]|&amp;", html)


@pytest.mark.parametrize(
    "typed",
    [
        *("$5 and $6", "$5-$6", "5$ or 6$", "5 $ или 6 $", "$HOME/$USER", "$a and $b", "$$", "$x"),
        *("`$x$`", "$5 and `a$b`", "```\n$$\nx\n$$\n```", "    $$x$$", r"\$x\$"),
        *(r"$\frac{a$", "$x^$", "$" + "{" * 900 + "x" + "}" * 900 + "$", "$" + "x+" * 2000 + "x$"),
        ">" * 30 + " deep",
        r"$\def\a{\a\a}\a$",
        r"$\newcommand{\a}{\a\a}\a$",
    ],
    ids=lambda typed: typed[:20],
)
def test_what_is_no_formula_stays_as_typed(typed):
    html = student_html(typed)
    assert "<math" not in html
    assert typed.replace("`", "").replace("\\$", "$").strip() in text_of(html)


@pytest.mark.parametrize(
    "tex",
    [
        r"\text{<script>alert(1)</script>}",
        r"\text{&#x3c;img src=x onerror=alert(1)&#x3e;}",
        r"\unicode{x3c}script\unicode{x3e} \unicode{xD800}",
        r"\operatorname{<img/src=x>}",
        r"\href{javascript:alert(1)}{x}",
        r"\style{position:fixed}{x} \class{jp-Button}{x} \cssId{a}{x}",
        r'\color{red" onclick="alert(1)}{x}',
        r"\hspace{9999em} \kern{-99em} \rule{999em}{999em} \raise{99em}{x}",
    ],
)
def test_a_formula_can_do_nothing(tex):
    class Tags(HTMLParser):
        def handle_starttag(self, tag, attributes):
            assert tag in ("p", "code", "wbr") or tag.startswith("m")
            assert tag == "code" or {name for name, _value in attributes} <= {"stretchy", "mathvariant"}

    html = str(student_html(f"${tex}$"))
    Tags().feed(html.partition(">")[2])
    html.encode()


def test_mathjax_leaves_it_alone():
    assert student_html("$5 and $6").startswith('<div class="tex2jax_ignore mathjax_ignore"')
    notebook = {"cells": [{"cell_type": "markdown", "metadata": {}, "source": "$x^2$\n\n$\\style{a}{b}$ $5 or $6"}]}
    escape_student_html(notebook)
    assert not re.search(r"[$\\\n]", source := notebook["cells"][0]["source"])
    assert "<msup>" in markdown2html(source)


def test_a_huge_text_is_whole_and_keeps_its_pictures():
    html = student_html(f"![a]({PICTURE}) <b> " + "![$" * 100_000)
    assert f'src="{PICTURE}"' in html
    assert text_of(html) == " <b> " + "![$" * 100_000


def test_a_lessons_formulas_are_drawn_too():
    assert "<msup>" in lesson_html("It is $1 - y^2$.")
