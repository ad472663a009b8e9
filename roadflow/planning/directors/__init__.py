"""Directors: what turns a screenplay into a bible and shots. `interface` is the contract that each of them meets."""
