"""Wu-Palmer and Lin pair by pair, as the thesis defines them: the reference for the fast ones."""

import math
from collections import Counter, defaultdict
from functools import cache
from pathlib import Path

WORDNET = Path("/usr/share/wordnet")


class PlainTaxonomy:
    def __init__(self, parents, senses):
        """`parents` maps each node, and `senses` each word, to a list of nodes."""
        self.senses = senses
        self.ancestors = cache(
            lambda node: {node}.union(*map(self.ancestors, parents.get(node, ())))
        )
        self.depth = cache(lambda node: 1 + max(map(self.depth, parents.get(node, ())), default=0))

    def similarity(self, one, other, weight=None):
        """The best pair of senses. `weight` is the depth, for Wu-Palmer, unless given."""
        weight, best = weight or self.depth, float(one == other)
        for a in self.senses[one]:
            for b in self.senses[other]:
                if common := self.ancestors(a) & self.ancestors(b):
                    best = max(best, 2 * max(map(weight, common)) / (weight(a) + weight(b)))
        return best

    def information(self, words):
        """Lin's weight, from the words' frequencies."""
        frequency = Counter()
        for word in words:
            for sense in self.senses[word]:
                for node in self.ancestors(sense):
                    frequency[node] += 1 / len(self.senses[word])
        return lambda node: max(-math.log(frequency[node] / len(words)), 1e-12)


def read(folder=WORDNET):
    parents, lemmas, irregular = {}, defaultdict(list), defaultdict(list)
    for part in ("noun", "verb", "adj"):
        for fields in _records(folder / f"data.{part}"):
            pointers = [at for at, field in enumerate(fields) if field in ("@", "@i")]
            parents[part, fields[0]] = [(part, fields[at + 1]) for at in pointers]
        for fields in _records(folder / f"index.{part}"):
            lemmas[part, fields[0]] = [(part, offset) for offset in fields[-int(fields[2]) :]]
        for word, *bases in _records(folder / f"{part}.exc"):
            irregular[part, word] += bases
    return PlainTaxonomy(parents, _Senses(lemmas, irregular))


def _records(path):
    lines = path.read_text("utf-8").splitlines()
    return (line.split("|")[0].split() for line in lines if not line.startswith(" "))


class _Senses(dict):
    """The synsets of a word and of its base forms, by the rules of WordNet's morphy(7WN)."""

    def __init__(self, lemmas, irregular):
        self.lemmas, self.irregular = lemmas, irregular

    def __missing__(self, label):
        word, found = label.replace(" ", "_"), set()
        for part, suffixes, endings in (
            ("noun", "s ses xes zes ches shes men ies", ",s,x,z,ch,sh,man,y"),
            ("verb", "s ies es es ed ed ing ing", ",y,e,,e,,e,"),
            ("adj", "er est er est", ",,e,e"),
        ):
            rules = zip(suffixes.split(), endings.split(","), strict=True)
            bases = [word[: -len(old)] + new for old, new in rules if word.endswith(old)]
            for base in (word, *bases, *self.irregular.get((part, word), ())):
                found.update(self.lemmas.get((part, base), ()))
        self[label] = sorted(found)
        return self[label]
