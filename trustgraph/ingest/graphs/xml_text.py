"""XML in any encoding, with its entities, to the plain UTF-8 that Oxigraph reads."""

from typing import NoReturn
from xml.parsers import expat
from xml.sax.saxutils import escape, quoteattr

from trustgraph.errors import InputError
from trustgraph.ingest import limits
from trustgraph.ingest.sources import Document


class _Writer:
    def __init__(self, document: Document) -> None:
        self.parts: list[str] = []
        self._document = document
        self._depth = 0
        self._room = limits.ENTITY_BYTES + limits.ENTITY_RATIO * len(document.data)

    def start(self, name: str, attributes: dict[str, str]) -> None:
        is_rdf = name.rpartition(":")[2] == "RDF" or self._document.extension == "rdf"
        if not self._depth and not is_rdf:
            raise InputError(
                f"{self._document.name} is XML with the root <{name}>, not RDF/XML. "
                "Export it as RDF, EDM or a table."
            )
        self._depth += 1
        if self._depth > limits.NESTING:
            raise limits.too_deep(self._document.name)
        said = "".join([f" {key}={quoteattr(value)}" for key, value in attributes.items()])
        self._write(f"<{name}{said}>")

    def end(self, name: str) -> None:
        self._depth -= 1
        self.parts.append(f"</{name}>")

    def text(self, text: str) -> None:
        self._write(escape(text, {"\r": "&#13;"}))

    def refuse_external(self, *_: object) -> NoReturn:
        raise InputError(
            f"{self._document.name} refers to an external DTD or entity, which is never read. "
            "Declare its entities in the file itself."
        )

    def _write(self, part: str) -> None:
        self.parts.append(part)
        self._room -= len(part)
        if self._room < 0:
            raise _too_large(self._document)


def plain(document: Document) -> str:
    writer, parser = _Writer(document), expat.ParserCreate()
    parser.buffer_text = True
    parser.StartElementHandler = writer.start
    parser.EndElementHandler = writer.end
    parser.CharacterDataHandler = writer.text
    parser.ExternalEntityRefHandler = parser.NotStandaloneHandler = writer.refuse_external
    try:
        parser.Parse(document.data.lstrip(), True)
    except expat.ExpatError as error:
        if "amplification" in str(error):
            raise _too_large(document) from error
        raise InputError(f"{document.name} is not well-formed XML: {error}.") from error
    except (LookupError, ValueError) as error:
        raise InputError(f"{document.name}: {error}. Save it as UTF-8.") from error
    return "".join(writer.parts)


def _too_large(document: Document) -> InputError:
    return InputError(
        f"The entities in {document.name} expand past the limit of {limits.ENTITY_BYTES >> 20} MB "
        f"plus {limits.ENTITY_RATIO} times the size of the file."
    )
