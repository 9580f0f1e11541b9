"""How memories are used, from agents' logs and the ledger."""
