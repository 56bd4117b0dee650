"""Small ontologies in Turtle and RDF/XML, laid out at random in the ways that people and tools write them."""

from xml.sax.saxutils import escape

from marshal_core.formats.rdf.triples import OWL, RDF, RDFS

OWN = "http://example.org/plant#"
_PREFIXES = {"": OWN, "owl": OWL, "rdf": RDF, "rdfs": RDFS}


def descriptions(chance):
    """Each subject with its predicates and values. A tuple is a literal, and a list a blank node."""
    classes = [f":Kind{n}" for n in range(6)]
    things = [f":thing{n}" for n in range(8)]
    said = {":feeds": [("rdf:type", "owl:ObjectProperty")], ":rated": [("rdf:type", "owl:DatatypeProperty")]}
    for at, name in enumerate(classes):
        said[name] = [("rdf:type", "owl:Class")]
        said[name] += [("rdfs:subClassOf", each) for each in chance.sample(classes[:at], min(at, at % 3))]
        if chance.random() < 0.5:
            said[name] += [("rdfs:label", (f"kind <{at}>", "en")), ("rdfs:label", (f"Art {at}", "de"))]
        if chance.random() < 0.3:
            parts = ("rdf:type", "owl:Restriction"), ("owl:onProperty", ":feeds")
            said[name].append(("rdfs:subClassOf", [*parts, ("owl:someValuesFrom", chance.choice(classes))]))
    for name in things:
        said[name] = [("rdf:type", each) for each in chance.sample(classes, chance.randint(1, 2))]
        said[name] += [(":feeds", each) for each in chance.sample(things, chance.randint(0, 3))]
        said[name] += [(":rated", (f"grade {chance.randrange(9)}", ""))] * chance.randint(0, 1)
    return chance.sample(sorted(said.items()), len(said))


def turtle(chance):
    indent, end = chance.choice(["  ", "    ", "\t"]), chance.choice(["\n", "\r\n"])

    def value(each):
        if isinstance(each, list):
            return f"[ {' ; '.join(f'{link} {value(inner)}' for link, inner in each)} ]"
        if isinstance(each, tuple):
            return f'"{each[0]}"' + (each[1] and f"@{each[1]}")
        return f"<{OWN}{each[1:]}>" if each[0] == ":" and chance.random() < 0.1 else each

    lines = [f"@prefix {prefix}: <{iri}> ." for prefix, iri in _PREFIXES.items()]
    for at, (subject, said) in enumerate(descriptions(chance)):
        grouped = {}
        for link, each in said:
            grouped.setdefault("a" if link == "rdf:type" else link, []).append(value(each))
        parts = [f"{link} {', '.join(values)}" for link, values in grouped.items()]
        between = chance.choice([" ; ", f" ;\n{indent}", f" .\n{subject} ", f" ; # remark {at}\n{indent}"])
        lines += ["", f"# heading {at}", f"{subject} {between.join(parts)}{chance.choice([' .', ' ;.'])}"]
    return "\n".join([*lines, ""]).replace("\n", end)


def rdf_xml(chance):
    indent, spelled = chance.choice(["  ", "    ", "\t"]), chance.choice([OWN, "#", "&own;"])

    def iri(name):
        prefix, _, local = name.partition(":")
        return (_PREFIXES[prefix] if prefix else spelled) + local

    def element(subject, said, depth):
        tag = "rdf:Description"
        if chance.random() < 0.6:
            tag, said = said[0][1].lstrip(":"), said[1:]
        lines = [f"<{tag}" + (f' rdf:about="{iri(subject)}"' if subject else "") + (">" if said else "/>")]
        for link, each in ((link.lstrip(":"), each) for link, each in said):
            if isinstance(each, list):
                lines += [f"{indent}<{link}>", *element(None, each, 2), f"{indent}</{link}>"]
            elif isinstance(each, tuple):
                language = each[1] and f' xml:lang="{each[1]}"'
                lines.append(f"{indent}<{link}{language}>{escape(each[0])}</{link}>")
            else:
                lines.append(f'{indent}<{link} rdf:resource="{iri(each)}"/>')
        return [indent * depth + line for line in (*lines, *[f"</{tag}>"] * bool(said))]

    names = " ".join(f'xmlns{prefix and ":"}{prefix}="{iri}"' for prefix, iri in _PREFIXES.items())
    lines = ['<?xml version="1.0"?>', f'<!DOCTYPE rdf:RDF [<!ENTITY own "{OWN}">]>']
    lines.append(f'<rdf:RDF xml:base="{OWN[:-1]}" {names}>')
    for at, (subject, said) in enumerate(descriptions(chance)):
        lines += ["", f"{indent}<!-- heading {at} -->", *element(subject, said, 1)]
    return "\n".join([*lines, "</rdf:RDF>", ""])
