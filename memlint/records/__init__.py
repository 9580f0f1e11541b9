"""What memlint keeps on disk: decisions, the ledger, snapshots and the spool."""
