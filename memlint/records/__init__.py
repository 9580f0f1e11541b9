"""What memlint keeps on disk: decisions, the ledger and the spool."""
