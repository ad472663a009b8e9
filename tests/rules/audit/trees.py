VIOLATION = 'def f(label):\n    return "door" in label\n'
CLOSED = "Close-up keywords: face, eyes, lips."


def write(root, files):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text, encoding="utf-8")
