"""Markdown to Typst markup. Text only ever appears inside strings, so none of it can be code."""

from quizzer.render import document as doc
from quizzer.render.maths_typst import maths_typst, quoted
from quizzer.render.terminal_table import column_groups

PAGE_CHARACTERS = 84  # How many fit across a table on A4.
TABLE_STYLE = (
    "inset: (x: 6pt, y: 5pt), stroke: (x, y) => (bottom: if y == 0 { 0.8pt } else { 0.3pt + luma(170) })"
)
RULED = 'stroke: (x, y) => if y > 0 { (top: (thickness: 0.4pt, paint: luma(140), dash: "dotted")) }'


def to_typst(markdown: str) -> str:
    return _blocks(doc.parse(markdown))


def _blocks(blocks: list[doc.Block]) -> str:
    parts = [_block(block) for block in blocks]
    leads_to_a_box = False
    for place, block in reversed(list(enumerate(blocks))):
        if isinstance(block, doc.AnswerBox | doc.Heading):
            leads_to_a_box = isinstance(block, doc.AnswerBox)
        elif leads_to_a_box:  # A question, its data and its box share a page.
            parts[place] = f"#block(sticky: true, width: 100%)[{parts[place]}]"
    return "\n\n".join(parts)


def _block(block: doc.Block) -> str:
    match block:
        case doc.Paragraph(spans):
            runs = doc.split_at_displays(spans)
            return "\n\n".join(
                _spans(run) if isinstance(run, list) else maths_typst(run.text, True) for run in runs
            )
        case doc.Heading(level, spans):
            return f"#heading(level: {level})[{_spans(spans)}]"
        case doc.Code(text):
            return f"#block(fill: luma(244), inset: 7pt, width: 100%, raw(block: true, {quoted(text)}))"
        case doc.Quote(blocks):
            return f"#block(stroke: (left: 2pt + luma(190)), inset: (left: 9pt, y: 3pt))[{_blocks(blocks)}]"
        case doc.Items(start, items, tight):
            opening = "#list(" if start is None else f"#enum(start: {start}, "
            inside = ", ".join(f"[{_blocks(item)}]" for item in items)
            return f"{opening}tight: {str(tight).lower()}, {inside})"
        case doc.Table():
            return "\n\n".join(_table(block, group) for group in column_groups(block, PAGE_CHARACTERS))
        case doc.Plot(figure):
            from quizzer.render.svg import describe, to_svg

            image = f'image(bytes({quoted(to_svg(figure))}), format: "svg", alt: {quoted(describe(figure))})'
            return f"#align(center, scale(85%, reflow: true, {image}))"
        case doc.AnswerBox(lines):
            grid = f"grid(columns: 1fr, rows: 9mm, {RULED}, ..range({lines}).map(_ => []))"
            return f"#block(breakable: false, stroke: 0.6pt, radius: 2pt, inset: (x: 6pt), {grid})"
    return "#line(length: 100%, stroke: 0.5pt + luma(150))"


def _table(table: doc.Table, group: list[int]) -> str:
    header, *body = ([f"[{_spans(row[place])}]" for place in group] for row in table.rows)
    aligns = "".join(f"{table.aligns[place]} + horizon, " for place in group)
    head = ", ".join(f"strong({cell})" for cell in header)
    cells = ", ".join(cell for row in body for cell in row)
    markup = f"table(columns: {len(group)}, align: ({aligns}), {TABLE_STYLE}, table.header({head}), {cells})"
    return f"#block(breakable: {str(len(body) > 10).lower()}, {markup})"


def _spans(spans: list[doc.Span]) -> str:
    return "".join(map(_span, spans))


def _span(span: doc.Span) -> str:
    if span.kind == "break":
        return "#linebreak()"
    if span.kind == "maths":
        text = maths_typst(span.text, False)
    else:
        text = f"#raw({quoted(span.text)})" if span.kind == "code" else f"#{quoted(span.text)}"
    if span.italic:
        text = f"#emph[{text}]"
    if span.bold:
        text = f"#strong[{text}]"
    return f"#link({quoted(span.link)})[#underline[{text}]]" if span.link else text
