import re
from base64 import b64encode
from hashlib import sha256

from quizzer.render.html import to_html, to_inline_html
from quizzer.render.page import stylesheet, to_page


def test_blocks():
    assert to_html("# a\n\n3. **b**\n\n> `<c>`  \n> d\n\n---").splitlines() == [
        "<h1>a</h1>",
        '<ol start="3" class="tight"><li><p><strong>b</strong></p></li></ol>',
        "<blockquote><p><code>&lt;c&gt;</code><br>d</p></blockquote>",
        "<hr>",
    ]


def test_a_displayed_formula_splits_its_paragraph():
    assert to_html("a $$x$$ b").splitlines() == [
        "<p>a </p>",
        '<div class="formula"><math display="block"><mi>x</mi></math></div>',
        "<p>b</p>",
    ]


def test_inline_html_has_no_blocks():
    assert to_inline_html("*a* $$x$$") == "<em>a</em> <math><mi>x</mi></math>"


def test_styles_become_classes_that_the_stylesheet_has():
    markup = to_html(
        r"$$\begin{align}a&=\color{red}b\label{x}\end{align}$$ $\begin{cases}1&x\end{cases}$"
        r" $\begin{array}{l|r}a&b\end{array}$" + "\n\n|a|b|\n|:-:|-|\n|c|1|\n\n```answer-box\n2\n```"
    )
    assert "style=" not in markup.replace("displaystyle=", "") and " id=" not in markup
    classes = {name for names in re.findall('class="(.*?)"', markup) for name in names.split()}
    assert {"right", "center", "apart", "border-right", "answer-box"} <= classes
    assert all(f".{name}" in stylesheet() for name in classes)


def test_a_long_formula_may_break_outside_brackets_only():
    markup = to_html("$$" + " + ".join(["(1000 - 2000)^2"] * 4) + "$$")
    assert markup.count("<math") == 4


def test_a_page_allows_only_its_own_script_and_style():
    page = to_page("<T>", "<p>x</p>", "zh", script='const a = "</script><!--";')
    assert '<html lang="zh-Hans">' in page and "<title>&lt;T&gt;</title>" in page
    assert page.count("</script>") == 1 and "<!--" not in page and "url(" not in page
    for tag in ("script", "style"):
        source = re.search(f"<{tag}>(.*)</{tag}>", page, re.DOTALL)[1]
        assert f"{tag}-src 'sha256-{b64encode(sha256(source.encode()).digest()).decode()}'" in page
