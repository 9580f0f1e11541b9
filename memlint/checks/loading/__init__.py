"""What each agent loads, and what never reaches it."""
