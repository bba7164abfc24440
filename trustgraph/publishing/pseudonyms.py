"""Keyed stand-ins for people, and for the names that trustgraph derives from them."""

from dataclasses import dataclass

import polars as pl

from trustgraph.evidence import Statements
from trustgraph.rdf import terms
from trustgraph.rdf.minting import DIGEST, Minter, digest
from trustgraph.rdf.namespaces import PROV, TG
from trustgraph.rdf.terms import Column, column


@dataclass(frozen=True)
class Pseudonyms:
    key: bytes
    minter: Minter
    named: pl.Series
    """The agents who keep their names: tools, and people who consent."""

    @classmethod
    def read(cls, statements: Statements, key: bytes) -> "Pseudonyms":
        agrees = terms.text_of("o").is_in(["true", "1"]).fill_null(False)
        answers = statements.pairs(TG.consentsToPublish).group_by("s").agg(agrees.all())
        agents = pl.concat([answers.filter("o")["s"], statements.instances(PROV.SoftwareAgent)])
        names = agents.to_frame().select(statements.minter.name("agent", "s")).to_series()
        return cls(key, statements.minter, names)

    def person(self, names: Column) -> pl.Expr:
        """The public name of each agent."""
        name = column(names)
        pseudonym = "person-" + digest("person " + name, self.key).str.slice(1)
        return pl.when(name.is_in(self.named.implode())).then(name).otherwise(pseudonym)

    def keyed(self, names: Column) -> pl.Expr:
        """Names or terms with their digest keyed, as a digest can be guessed from its content."""
        name = column(names)
        is_ours = name.str.starts_with("~") | name.str.strip_prefix("<").str.starts_with(
            self.minter.base
        )
        parts = pl.when(is_ours).then(name).str.extract_groups(f"^(.*)({DIGEST})(.*)$").struct
        return pl.coalesce(parts[0] + digest(parts[1], self.key) + parts[2], name)

    def of_annotations(self, annotations: pl.DataFrame) -> pl.DataFrame:
        return annotations.with_columns(
            *(
                self.keyed(name).alias(name)
                for name in ("id", "parent", "target", "of_tag", "artefact")
            ),
            annotator=self.person("annotator"),
        )
