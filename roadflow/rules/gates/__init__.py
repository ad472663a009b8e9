"""The gates: pure functions that say what is wrong with a still before anything is bought for it."""
