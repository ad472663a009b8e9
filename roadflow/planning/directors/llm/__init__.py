"""The director that a text model drives: a bible for the episode, then shots, staging, text and review by scene."""
