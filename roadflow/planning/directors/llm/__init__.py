"""The directors that a text model drives. Each prompt pack has its own steps, material and answer schemas."""
