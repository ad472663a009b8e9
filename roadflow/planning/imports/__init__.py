"""How a file that was exported from one revision is brought into a later one."""
