"""The whole job on the bundled example."""

import tempfile
from pathlib import Path

from trustgraph import demo
from trustgraph.api.importing import Importing
from trustgraph.api.scoring import Scoring
from trustgraph.errors import InputError
from trustgraph.scoring.scores import Summary


class Demo(Importing, Scoring):
    def demo(self) -> Summary:
        """Import and score a simulated campaign. A store with other imports is refused."""
        imported = {Path(one.name).name for one in self._store.entries() if one.kind == "import"}
        if imported - set(demo.FILES) or (not imported and self.status()["annotations"]):
            raise InputError(
                f"{self.location} holds your own data, which simulated tags must not mix with. "
                "Run `trustgraph demo --store demo-store`."
            )
        with tempfile.TemporaryDirectory() as folder:
            self.import_files(*demo.write_files(Path(folder)))
        return self.score()
