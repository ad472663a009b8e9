"""What people and programs read: the `out/` folder, and the documents that commands print."""
