"""What tools may reach, read, write and show."""
