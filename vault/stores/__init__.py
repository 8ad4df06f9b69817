"""Where replicas are kept. Each kind of store is a Django storage, imported only once it is used."""
