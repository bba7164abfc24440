from trustgraph.api.base import StoreOperations


class Peers(StoreOperations):
    pass
