"""What people read and judge: the board, exports, grounding and the canary."""
