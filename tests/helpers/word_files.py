"""Word documents written as XML, with the w: prefix left off the names of elements and attributes."""

import re
from xml.sax.saxutils import escape

from tests.helpers.damage import zipped

OPEN_XML = "http://schemas.openxmlformats.org"
NAMESPACES = (
    f'xmlns:w="{OPEN_XML}/wordprocessingml/2006/main" xmlns:m="{OPEN_XML}/officeDocument/2006/math" '
    f'xmlns:r="{OPEN_XML}/officeDocument/2006/relationships" xmlns:v="urn:schemas-microsoft-com:vml"'
)
ROOTS = {"header": "hdr", "footer": "ftr"}


def level(at, form="decimal", text=None, more=""):
    text = f"%{at + 1}." if text is None else text
    indent = f'<pPr><ind left="{720 * (at + 1)}" hanging="360"/></pPr>'
    return (
        f'<lvl ilvl="{at}"><start val="1"/><numFmt val="{form}"/>{more}<lvlText val="{text}"/>{indent}</lvl>'
    )


def lists(*definitions, more=""):
    """Numbering in which list n has the nth definition, from 1."""
    numbered = list(enumerate(definitions, 1))
    abstract = "".join(f'<abstractNum abstractNumId="{n}">{levels}</abstractNum>' for n, levels in numbered)
    return (
        abstract + "".join(f'<num numId="{n}"><abstractNumId val="{n}"/></num>' for n, _ in numbered) + more
    )


USUAL_LISTS = (level(0) + level(1, "lowerLetter") + level(2, "lowerRoman"), level(0, "bullet", "•"))


def style(name, looks="", kind="character", more=""):
    return f'<style type="{kind}" styleId="{name}"><name val="{name}"/>{more}<rPr>{looks}</rPr></style>'


USUAL_STYLES = style("Title", "", "paragraph") + style(
    "Part", "", "paragraph", '<pPr><outlineLvl val="0"/></pPr>'
)


def run(text, looks=""):
    return f'<r><rPr>{looks}</rPr><t xml:space="preserve">{escape(text)}</t></r>'


def paragraph(*content, looks=""):
    """Each part of the content is XML, or else plain words."""
    return f"<p><pPr>{looks}</pPr>{''.join(part if part[:1] == '<' else run(part) for part in content)}</p>"


def item(*content, number=1, at=0, looks=""):
    return paragraph(*content, looks=f'<numPr><ilvl val="{at}"/><numId val="{number}"/></numPr>{looks}')


def styled(name, *content):
    return paragraph(*content, looks=f'<pStyle val="{name}"/>')


def field(instruction, result="", form=""):
    return (
        f'<r><fldChar fldCharType="begin">{form}</fldChar></r><r><instrText>{instruction}</instrText></r>'
        f'<r><fldChar fldCharType="separate"/></r>{result and run(result)}<r><fldChar fldCharType="end"/></r>'
    )


def text_box(content):
    box = f"<v:textbox><txbxContent>{content}</txbxContent></v:textbox>"
    return f'<r><pict><v:shape style="width:150pt;height:24pt">{box}</v:shape></pict></r>'


def table(*rows):
    """A row is its cells, each of XML or of plain words with a paragraph to a line."""

    def cell(content):
        return content if content[:1] == "<" else "".join(map(paragraph, content.split("\n")))

    def part(content):
        return content if content.startswith("<trPr") else f"<tc>{cell(content)}</tc>"

    sides = "".join(
        f'<{side} val="single"/>' for side in ("top", "left", "bottom", "right", "insideH", "insideV")
    )
    body = "".join(f"<tr>{''.join(map(part, row))}</tr>" for row in rows)
    return f"<tbl><tblPr><tblBorders>{sides}</tblBorders></tblPr>{body}</tbl>"


def prefixed(xml):
    def tag(found):
        return re.sub(r"^(</?)(\w+[ />])|(?<= )(\w+=\")", lambda m: f"{m[1] or ''}w:{m[2] or m[3]}", found[0])

    return re.sub(r"</?\w+(?: [^<>]*)?/?>", tag, xml)


def word_file(*body, styles="", numbering=None, chunk=None, **parts):
    """The bytes of a document. `parts` are others by their kind, such as footnotes or a header."""
    parts |= {"styles": USUAL_STYLES + styles, "numbering": numbering or lists(*USUAL_LISTS)}
    margins = "".join(f'<{kind}Reference type="default" r:id="{kind}"/>' for kind in ROOTS if kind in parts)
    parts["document"] = f"<body>{''.join(body)}<sectPr>{margins}</sectPr></body>"

    def relations(targets):
        listed = "".join(
            f'<Relationship Id="{kind}" Target="{to}" '
            f'Type="{OPEN_XML}/officeDocument/2006/relationships/{kind}"/>'
            for kind, to in targets.items()
        )
        return f'<Relationships xmlns="{OPEN_XML}/package/2006/relationships">{listed}</Relationships>'

    media = "application/vnd.openxmlformats-"
    types = "".join(
        f'<Override PartName="/word/{kind}.xml" ContentType="{media}officedocument.wordprocessingml.'
        f'{kind}{".main" * (kind == "document")}+xml"/>'
        for kind in parts
    )
    related = {kind: f"{kind}.xml" for kind in parts if kind != "document"}
    files = {
        "[Content_Types].xml": f'<Types xmlns="{OPEN_XML}/package/2006/content-types">'
        f'<Default Extension="rels" ContentType="{media}package.relationships+xml"/>{types}</Types>',
        "_rels/.rels": relations({"officeDocument": "word/document.xml"}),
        "word/_rels/document.xml.rels": relations(related | ({"aFChunk": chunk[0]} if chunk else {})),
        **({f"word/{chunk[0]}": chunk[1]} if chunk else {}),
    }
    for kind, xml in parts.items():
        root = ROOTS.get(kind, kind)
        files[f"word/{kind}.xml"] = f"<w:{root} {NAMESPACES}>{prefixed(xml)}</w:{root}>"
    return zipped({name: text.encode() for name, text in files.items()})
