"""A report as one HTML file that needs no network and runs no script.

Plain strings are escaped wherever they are used; only `Markup` is taken as HTML.
"""

from collections.abc import Iterable
from pathlib import Path

import polars as pl
from markupsafe import Markup

from trustgraph import __version__
from trustgraph.publishing.files import replacing

_PAGE = Markup("""<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>{title}</title>
<style>{style}</style>
</head>
<body>
<main>
<h1>{title}</h1>
{body}
</main>
<footer>Made by trustgraph {version}.</footer>
</body>
</html>
""")


def document(title: str, *blocks: str) -> str:
    style = Markup(Path(__file__).with_name("page.css").read_text(encoding="utf-8"))
    return str(_PAGE.format(title=title, style=style, body=joined(blocks), version=__version__))


def save(html: str, path: Path) -> None:
    """The file appears whole or not at all."""
    with replacing(path) as file:
        file.write(html.encode())


def joined(blocks: Iterable[str]) -> Markup:
    return Markup("\n").join(blocks)


def section(heading: str, *blocks: str) -> Markup:
    return Markup("<section><h2>{}</h2>\n{}</section>").format(heading, joined(blocks))


def paragraph(text: str) -> Markup:
    return Markup("<p>{}</p>").format(text)


def bullets(items: Iterable[str]) -> Markup:
    listed = joined(Markup("<li>{}</li>").format(item) for item in items)
    return Markup("<ul>{}</ul>").format(listed) if listed else Markup()


def figure(chart: Markup, caption: str) -> Markup:
    return Markup("<figure>{}<figcaption>{}</figcaption></figure>").format(chart, caption)


def side_by_side(*blocks: str) -> Markup:
    return Markup('<div class="row">{}</div>').format(joined(blocks))


def table(rows: pl.DataFrame) -> Markup:
    """The first column heads the rows. Null is an empty cell, and a line break starts a remark."""
    aligns = ["number" if dtype.is_numeric() else "text" for dtype in rows.dtypes]
    head = joined(
        Markup('<th scope="col" class="{}">{}</th>').format(align, name.replace("_", " "))
        for name, align in zip(rows.columns, aligns, strict=True)
    )
    body = joined(
        Markup('<tr><th scope="row">{}</th>{}</tr>').format(
            _cell(first),
            joined(
                Markup('<td class="{}">{}</td>').format(align, _cell(value))
                for value, align in zip(rest, aligns[1:], strict=True)
            ),
        )
        for first, *rest in rows.iter_rows()
    )
    return Markup(
        '<div class="table" tabindex="0"><table><thead><tr>{}</tr></thead>'
        "<tbody>{}</tbody></table></div>"
    ).format(head, body)


def _cell(value: object) -> str:
    match value:
        case None:
            return ""
        case bool():
            return "yes" if value else "no"
        case int():
            return f"{value:,}"
        case float():
            return f"{value:.3f}"
        case _:
            text, _, remark = str(value).partition("\n")
            return Markup("{}<small>{}</small>").format(text, remark) if remark else text
