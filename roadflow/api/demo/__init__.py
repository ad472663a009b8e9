"""The bundled example, "Paid in Full": a script, a planning document and a written plan, in `en/` and `ko/`."""
