"""Following owl:imports to files on this machine, and never further."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from urllib.parse import unquote, urlsplit
from urllib.request import url2pathname
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException, ElementTree

from marshal_core.formats.files import read_bytes, read_start
from marshal_core.formats.rdf.graph import IMPORTS, TYPE
from marshal_core.formats.rdf.sources import RdfSources
from marshal_core.formats.rdf.triples import OWL, Triple, parse
from marshal_core.formats.sources import RDF_SUFFIXES
from marshal_core.model.errors import FileError

CATALOG = "catalog-v001.xml"
_ENTRY = "{urn:oasis:names:tc:entity:xmlns:xml:catalog}"
_BASE = "{http://www.w3.org/XML/1998/namespace}base"
_HEADER_BYTES = 16_384  # in which a file says which ontology it is


def _imports_in(triples: Iterable[Triple]) -> list[str]:
    """The IRIs that some triples import."""
    return sorted({value for _, link, value in triples if link == IMPORTS and isinstance(value, str)})


def _ontologies_in(triples: Iterable[Triple]) -> set[str]:
    """The IRIs by which some triples can be imported."""
    names = (s if p == TYPE else o for s, p, o in triples if p == f"{OWL}versionIRI" or o == f"{OWL}Ontology")
    return {name.rstrip("#/") for name in names if isinstance(name, str)}


def imported_files(sources: RdfSources) -> tuple[list[Path], list[str]]:
    """The further files that the sources import, at any remove, and warnings about those that are left out.

    The catalogs beside the sources hold for every import.
    """
    todo = [*sources.unmet_imports().items()]
    folders = sorted({path.parent for path in sources.files})
    read, met = {path.resolve() for path in sources.files}, set[str]()
    found, warnings = list[Path](), list[str]()
    for iri, importer in todo:
        try:
            if iri not in met and (
                path := _locate(iri, [*dict.fromkeys([importer.parent, *folders])], {*sources.files})
            ):
                met.add(iri)
                if path.resolve() not in read:
                    read.add(path.resolve())
                    further = _imports_in(parse(path, read_bytes(path))[0])
                    todo += ((each, path) for each in further if not sources.declares_ontology(each))
                    found.append(path)
        except (FileError, OSError) as error:
            warnings.append(f"An import is left out. {error}")
    if missing := sorted(dict(todo).keys() - met):
        advice = f"Put a copy beside the file, or name it in {CATALOG}."
        warnings.append(f"Imports are not fetched: {', '.join(missing)}. {advice}")
    return found, [*dict.fromkeys(warnings)]


def _locate(iri: str, folders: list[Path], opened: set[Path]) -> Path | None:
    listed = (path for folder in folders for path in _in_catalog(folder / CATALOG, iri, set()))
    return (
        next(filter(_is_ontology, listed), None)
        or _by_address(iri, folders[0])
        or _beside(iri, folders[0], opened)
    )


def _is_ontology(path: Path | None) -> bool:
    return path is not None and path.suffix.lower() in RDF_SUFFIXES and path.is_file()


def _local(address: str, folder: Path) -> Path | None:
    """The path that an address names, unless it is on another machine, as a Windows share is too."""
    with suppress(ValueError, OSError):
        parts = urlsplit(address.replace("\\", "/"))
        is_remote = parts.netloc or unquote(parts.path).replace("\\", "/").startswith("//")
        if parts.scheme in ("", "file") and not is_remote:
            return Path(os.path.normpath(folder / url2pathname(parts.path)))
    return None


def _in_catalog(catalog: Path, iri: str, seen: set[Path]) -> Iterator[Path | None]:
    if catalog.resolve() in seen or not catalog.is_file():
        return
    seen.add(catalog.resolve())
    try:
        todo: list[tuple[Element, Path]] = [(ElementTree.fromstring(read_bytes(catalog)), catalog.parent)]
    except (ParseError, DefusedXmlException, LookupError, ValueError) as error:
        raise FileError(catalog, f"This catalog is not well-formed XML: {error}.") from error
    for entry, outer in todo:
        if (folder := _local(entry.get(_BASE, ""), outer)) is None:
            continue
        todo += ((inner, folder) for inner in entry)
        kind, start = entry.tag.removeprefix(_ENTRY), entry.get("uriStartString", "")
        if kind == "uri" and entry.get("name", "").rstrip("#/") == iri.rstrip("#/"):
            yield _local(entry.get("uri", ""), folder)
        elif kind == "rewriteURI" and iri.startswith(start):
            yield _local(entry.get("rewritePrefix", "") + iri.removeprefix(start), folder)
        elif kind == "nextCatalog" and (following := _local(entry.get("catalog", ""), folder)):
            yield from _in_catalog(following, iri, seen)


def _by_address(iri: str, folder: Path) -> Path | None:
    """A relative import was resolved against file:///, so it looks like an absolute one."""
    places = (_local(iri.removeprefix("file:///"), folder), _local(iri, folder))
    return next(filter(_is_ontology, places), None)


def _beside(iri: str, folder: Path, opened: set[Path]) -> Path | None:
    """A file in the folder that says that it is the ontology."""
    name = iri.rstrip("#/")
    last = name.rpartition("/")[2]
    for path in sorted(filter(_is_ontology, set(folder.glob("[!.]*")) - opened)):
        with suppress(FileError):
            is_likely = last in path.name or last in read_start(path, _HEADER_BYTES)
            if is_likely and name in _ontologies_in(parse(path, read_bytes(path))[0]):
                return path
    return None
