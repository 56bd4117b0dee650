"""Findings as a file to pass around: an HTML page, CSV or an Excel workbook."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from html import escape

from marshal_core.formats.tables.writing import Workbook, add_table, csv_table, encodable, workbook
from marshal_core.model.findings import Evidence, Finding, FindingKind
from marshal_core.model.messages import counted

_WIDTHS = {
    "Kind": 20,
    "Subject": 30,
    "Subject is": 11,
    "Confidence": 13,
    "Finding": 70,
    "Suggestion": 36,
    "Alternatives": 36,
    "Evidence": 80,
}
_STYLE = """
:root { color-scheme: light dark; --page: #f5f6f9; --card: #fff; --ink: #1b2130; --faint: #5c667a;
  --rule: #dde1ea; --accent: #2f5fd0; --same: #1c7547; --lacks: #b3372f; --extra: #8a5a00 }
@media screen and (prefers-color-scheme: dark) {
  :root { --page: #14171e; --card: #1d222c; --ink: #e6e9f0; --faint: #9aa4b8; --rule: #313848;
    --accent: #86a9ff; --same: #6cd39b; --lacks: #ff938b; --extra: #e9bd63 } }
* { box-sizing: border-box }
body { max-width: 960px; margin: 0 auto; padding: 40px 24px; background: var(--page); color: var(--ink);
  font: 15px/1.5 system-ui, "Segoe UI", sans-serif; overflow-wrap: anywhere }
h1 { margin: 0; font-size: 28px; line-height: 1.25 }
h2 { margin: 40px 0 12px; font-size: 19px }
h3, h4 { margin: 0; font-size: inherit }
p { margin: 4px 0 }
small, .faint { color: var(--faint); font-weight: normal }
nav { display: grid; grid-template-columns: repeat(auto-fill, minmax(200px, 1fr)); gap: 12px;
  margin-top: 24px }
nav a, article { padding: 12px 16px; background: var(--card); border: 1px solid var(--rule);
  border-radius: 8px }
nav a { color: var(--faint); text-decoration: none }
nav a:hover { border-color: var(--accent) }
nav b { display: block; color: var(--accent); font-size: 26px; line-height: 1.2 }
article { margin: 8px 0; break-inside: avoid }
article header { display: flex; gap: 16px; justify-content: space-between }
.confidence { flex: none; color: var(--faint); font-variant-numeric: tabular-nums }
.bar { display: inline-block; width: 64px; height: 6px; margin-right: 8px; vertical-align: middle;
  background: var(--rule); border-radius: 3px; overflow: hidden }
.bar i { display: block; height: 100%; background: var(--accent) }
.best { color: var(--accent); font-weight: 600 }
summary { color: var(--faint); cursor: pointer }
.evidence { display: grid; grid-template-columns: repeat(auto-fit, minmax(260px, 1fr)); gap: 16px;
  margin-top: 8px; padding-top: 8px; border-top: 1px solid var(--rule); font-size: 14px }
dl { display: grid; grid-template-columns: max-content 1fr; gap: 4px 12px; margin: 4px 0 }
dt { font-weight: 600 }
dd { margin: 0 }
.evidence span { display: block; padding-left: 1em; text-indent: -1em }
.shares { color: var(--same) } .lacks { color: var(--lacks) } .also { color: var(--extra) }
@media print { body { padding: 0; background: none } h2 { break-after: avoid } }
"""
# Evidence starts unfolded while the report is short enough to read through, or to print.
_UNFOLDED_UP_TO = 25


def csv_report(findings: Sequence[Finding], title: str) -> bytes:
    """The findings as a CSV table."""
    return csv_table(_WIDTHS, map(_row, findings))


def excel_report(findings: Sequence[Finding], title: str) -> bytes:
    """The findings as an Excel workbook."""

    def fill(book: Workbook) -> None:
        book.set_properties({"title": encodable(f"Findings in {title}")})
        share, rows = book.add_format({"num_format": "0%", "valign": "top"}), [*map(_row, findings)]
        add_table(book, "Findings", [*_WIDTHS], rows, _WIDTHS, lambda *_: share, wraps=True)

    return workbook(fill)


def _row(finding: Finding) -> list[str | float]:
    best, *others = [str(resolution.label) for resolution in finding.resolutions] or [""]
    return [
        finding.heading,
        finding.subject.name,
        finding.subject.kind.value,
        round(finding.confidence, 3),
        finding.message,
        best,
        "; ".join(others),
        "\n".join(map(_evidence, _all_evidence(finding))),
    ]


def _all_evidence(finding: Finding) -> list[Evidence]:
    quoted = (Evidence(each.title, remarks=tuple(map(str, each.lines))) for each in finding.quotations)
    return [*finding.evidence, *quoted]


def _evidence(held: Evidence) -> str:
    parts = {"shares ": held.corresponds, "lacks ": held.missing, "also has ": held.extra, "": held.remarks}
    return f"{held.title}: {'; '.join(word + item for word, items in parts.items() for item in items)}"


def html_report(findings: Sequence[Finding], title: str) -> bytes:
    """The findings as one web page, with no script and nothing to fetch."""
    groups = {kind: group for kind in FindingKind if (group := [f for f in findings if f.kind is kind])}
    unfolded = len(findings) <= _UNFOLDED_UP_TO
    tally = f"{counted(len(findings), 'finding')} by Marshal." if findings else "Nothing to report."
    tiles = (f'<a href="#{kind}"><b>{len(group):,}</b>{kind.heading}</a>' for kind, group in groups.items())
    sections = (
        f'<section id="{kind}"><h2>{kind.heading} <small>{len(group):,}</small></h2>\n'
        f"{''.join(_article(finding, unfolded) for finding in group)}</section>\n"
        for kind, group in groups.items()
    )
    page = f"""<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>Findings in {escape(title)}</title>
<style>{_STYLE}</style>
</head>
<body>
<h1>Findings in {escape(title)}</h1>
<p class="faint">{tally}</p>
<nav>{"".join(tiles)}</nav>
{"".join(sections)}</body>
</html>
"""
    return page.encode(errors="replace")


def _article(finding: Finding, unfolded: bool) -> str:
    share = f"{finding.confidence:.0%}"
    parts = [
        f"<header><h3>{escape(finding.subject.name)} <small>{finding.subject.kind}</small></h3>",
        f'<span class="confidence" title="Confidence"><span class="bar"><i style="width:{share}"></i></span>',
        f"{share}</span></header><p>{escape(finding.message)}</p>",
    ]
    if finding.resolutions:
        best, *others = (escape(resolution.label) for resolution in finding.resolutions)
        rest = "".join(f" · {other}" for other in others)
        parts.append(f'<p><span class="best">→ {best}</span><span class="faint">{rest}</span></p>')
    if evidence := _all_evidence(finding):
        held = "".join(map(_evidence_html, evidence))
        parts.append(f"<details{' open' if unfolded else ''}><summary>Evidence</summary>")
        parts.append(f'<div class="evidence">{held}</div></details>')
    return f"<article>{''.join(parts)}</article>\n"


def _evidence_html(held: Evidence) -> str:
    rows = (
        ("shares", "Shares", held.corresponds),
        ("lacks", "Lacks", held.missing),
        ("also", "Also has", held.extra),
    )
    listed = "".join(
        f'<dt class="{style}">{word}</dt><dd>{_lines(items)}</dd>' for style, word, items in rows if items
    )
    remarks = f'<p class="faint">{_lines(held.remarks)}</p>' if held.remarks else ""
    return f"<div><h4>{escape(held.title)}</h4><dl>{listed}</dl>{remarks}</div>"


def _lines(texts: Iterable[str]) -> str:
    return "".join(f"<span>{escape(text)}</span>" for text in texts)
