import polars as pl

from trustgraph import TrustStore

COLUMNS = ["id", "annotator", "target", "tag", "time", "verdict"]


def add(store, rows, columns=COLUMNS):
    """Import rows, which may leave out their last cells."""
    path = store._store.folder.with_name("rows.csv")
    padded = [(*row, *[None] * (len(columns) - len(row))) for row in rows]
    pl.DataFrame(padded, dict.fromkeys(columns, pl.String), orient="row").write_csv(path)
    store.import_files(path)
    return store


def museum(folder, name, rows, **settings):
    store = TrustStore(folder / name)
    store.init(institution=name, **settings)
    return add(store, rows) if rows else store


def opinions(store, method="reputation"):
    """Score, and give each id's belief, disbelief and uncertainty."""
    store.score(method=method)
    table = store.score_table(include_personal=True)
    return {
        id_: tuple(parts)
        for id_, *parts in table["id", "belief", "disbelief", "uncertainty"].rows()
    }


def published(store, method="reputation", **options):
    store.score(method=method)
    path = f"{store.location}.ttl"
    store.export(path, **options)
    return path
