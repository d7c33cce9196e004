"""Uses that no language server can bind: RPCs, native modules, queues and generated members."""
