from trustgraph.api.base import StoreOperations


class Publishing(StoreOperations):
    pass
