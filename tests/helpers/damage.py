"""Seeded damage to the bytes of a file, or to one part of a zipped one."""

import io
import re
import zipfile

from marshal_core.formats.files import encode

ODD = (
    *"()[]{}\"'<>&;:,.|\\/?#-_=*%@!^\t\n\r\0\x1b\x0c\x85\u2028\ufeff\ufffeİßﬁ²٣½😀",
    *("-1", "0", "1e999", "nan", "9" * 5000, "\\ud800", "\\u0000", "../", "null", "true", "[]", "{}", '""'),
)
_TOKEN = re.compile(rb"\w+|\s+|.", re.DOTALL)


def damaged(data, chance):
    """In an archive, nearly always one of its parts, since a wrong checksum would stop any other change."""
    if data.startswith(b"PK") and chance.random() < 0.9:
        parts = unzipped(data)
        name = chance.choice([*parts, *[n for n in parts if re.search(r"(document|sheet1)\.xml$", n)] * 9])
        values = list(re.finditer(rb'(?<==")[^"]*|(?<=>)[^<]+', parts[name]))
        if values and chance.random() < 0.7:
            start, end = chance.choice(values).span()
            new = chance.choice([chance.choice(values)[0], encode(chance.choice(ODD)), b""])
            return zipped(parts | {name: parts[name][:start] + new + parts[name][end:]})
        return zipped(parts | {name: damaged(parts[name], chance)})
    for _ in range(chance.choice([1, 1, 2, 4])):
        pieces = (data.splitlines(True) if chance.random() < 0.2 else _TOKEN.findall(data)) or [b""]
        at, other = chance.randrange(len(pieces)), chance.randrange(len(pieces))
        words = [i for i, piece in enumerate(pieces) if piece.isalnum()] or [0]
        match chance.randrange(8):
            case 0:
                del pieces[at : at + chance.randint(1, 4)]
            case 1:
                pieces[at:at] = pieces[other : other + chance.randint(1, 8)]
            case 2:
                pieces[chance.choice(words)] = encode(chance.choice(ODD))
            case 3:
                pieces.insert(at, chance.choice([encode(chance.choice(ODD)), chance.randbytes(1)]))
            case 4:
                pieces[chance.choice(words)] = b""
            case 5 if groups := list(re.finditer(rb"\([^()]*\)|\[[^][]*\]|\{[^{}]*\}|<[^<>]*/>", data)):
                (start, end), new = (
                    chance.choice(groups).span(),
                    chance.choice([b"", chance.choice(groups)[0]]),
                )
                pieces = [data[:start], new, data[end:]]
            case _:
                pieces[chance.choice(words)] = pieces[chance.choice(words)]
        data = b"".join(pieces)
    return data


def unzipped(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def zipped(parts):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, data in parts.items():
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED, 1)
    return file.getvalue()
