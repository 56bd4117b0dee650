"""PDFs written by hand, in the standard fonts."""

FONTS = {"plain": "Helvetica", "bold": "Helvetica-Bold", "symbol": "Symbol", "code": "Courier"}
FONTS["substitute"] = "CAAAAA+OpenSymbol"


def text(x, y, *runs, size=10):
    """Runs from a point, which is measured from the top left. A run is words, or words with operators."""
    shown = ""
    for words, operators in ((run, "") if isinstance(run, str) else run for run in runs):
        escaped = words.replace("(", "\\(").replace(")", "\\)")
        shown += f"/plain {size} Tf 0 Ts {operators} ({escaped}) Tj "
    return f"BT {x} {800 - y} Td {shown}ET\n"


def lines(x, y, *rows, pitch=12):
    return "".join(text(x, y + pitch * at, row) for at, row in enumerate(rows))


def rule(x1, y1, x2, y2):
    return f"{x1} {800 - y1} m {x2} {800 - y2} l S\n"


PICTURE = "q 500 0 0 700 50 50 cm BI /W 1 /H 1 /BPC 8 /CS /G ID a EI Q\n"


def pdf_file(*pages):
    fonts = "".join(
        f"/{name} <</Type /Font /Subtype /Type1 /BaseFont /{font}>>" for name, font in FONTS.items()
    )
    kids = " ".join(f"{3 + 2 * at} 0 R" for at in range(len(pages)))
    objects = ["<</Type /Catalog /Pages 2 0 R>>", f"<</Type /Pages /Count {len(pages)} /Kids [{kids}]>>"]
    for page in pages:
        frame = f"/Type /Page /Parent 2 0 R /MediaBox [0 0 600 800] /Resources <</Font <<{fonts}>>>>"
        objects += [
            f"<<{frame} /Contents {len(objects) + 2} 0 R>>",
            f"<</Length {len(page)}>>stream\n{page}\nendstream",
        ]
    data, starts = "%PDF-1.4\n", ""
    for number, content in enumerate(objects, 1):
        starts += f"{len(data):010} 00000 n \n"
        data += f"{number} 0 obj\n{content}\nendobj\n"
    count = len(objects) + 1
    ending = f"trailer <</Size {count} /Root 1 0 R>>\nstartxref\n{len(data)}\n%%EOF"
    return f"{data}xref\n0 {count}\n0000000000 65535 f \n{starts}{ending}".encode("latin-1")
