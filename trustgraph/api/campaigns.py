from trustgraph.api.base import StoreOperations


class Campaigns(StoreOperations):
    pass
