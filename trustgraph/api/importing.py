from trustgraph.api.base import StoreOperations


class Importing(StoreOperations):
    pass
