"""What memories say of the code, tested against git."""
