from trustgraph.api.base import StoreOperations


class Evaluating(StoreOperations):
    pass
