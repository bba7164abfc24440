from trustgraph.api.base import StoreOperations


class Linking(StoreOperations):
    pass
