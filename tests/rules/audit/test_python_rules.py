import pytest

from roadflow.rules.audit.inventory import audit_path, blocking

PLANTED = {
    "prose_substring": [
        '"close-up" in label',
        '"door" not in shot.prompt',
        '"얼굴" in ref["label"]',
        '"문" in ref.get("label", "")',
        '"face" in (ref.get("label") or "").strip().casefold()',
        '"face" in getattr(ref, "label", "")',
        '"face" in refs[0].label[:20]',
        '"old" in entity.name',
        '"wet" in member.state.lower()',
        '"insert" in shot.notes',
        '"close" in shot.framing_note',
        '"V.O." in label',
        'any("old" in e.name for e in plan.entities)',
        '"runs" in shot["action"]',
        '"rain" in shotDescription',
        '"background:" in label_lower',
        '"close_up" in label',
        'low = label.lower()\ncopy = low\n"face" in copy',
        'a, b = shot.prompt.lower(), 1\n"face" in a',
        '(s := shot.prompt.lower()) and "face" in s',
        'blob = f"{shot.id} {shot.prompt}"\n"face" in blob',
        'blob = " ".join(r.label for r in refs)\n"face" in blob',
        'blob = ""\nblob += shot.description\n"face" in blob',
        'blob = unicodedata.normalize("NFC", prompt)\n"face" in blob',
        'blob = re.sub(r"\\s+", " ", prompt)\n"face" in blob',
        'for each in shot.prompts:\n    "face" in each',
        'for i, each in enumerate(labels):\n    "face" in each',
        'description.find("door") >= 0',
        'description.index("door")',
        'prompt.count("door")',
        'any(w in text for w in ("door", "window"))',
        "any(w in text for w in given)",
        'OPENINGS = ["door"]\nany(o in prompt for o in OPENINGS)',
        'ROLES = {"face": 1}\nfor needle, role in ROLES.items():\n    needle in label',
        'ROWS = [("face", 1)]\nfor needle, role in ROWS:\n    needle in label',
        'CUES = {1: ["face"]}\nfor kind, some in CUES.items():\n    any(x in label for x in some)',
        'any(x in label for x in "door window".split())',
        "from elsewhere import CLOSE\nany(x in label for x in CLOSE)",
        "def f(keyword, prompt):\n    return keyword in prompt",
        'async def f(client):\n    return "door" in (await client.get_description()).lower()',
        'f = lambda r: "door" in r.label',
        'filter(lambda s: "door" in s, labels)',
        'class A:\n    SOME = ("door",)\n    def f(self):\n        return any(x in self.label for x in self.SOME)',
        'class A:\n    def __init__(self, label):\n        self.s = label.lower()\n    f = lambda self: "ab" in self.s',
        'def has(s, x):\n    return x in s\nhas(shot.prompt, "door")',
        'def tidy(s):\n    return s.strip()\n"door" in tidy(shot.prompt)',
        'def f(s):\n    return "close up" in s.lower()',
        'def f(label: str | None):\n    return "door" in label',
        '"door" in prompt.split()',
        "entity.name in shot.prompt",
        "any(a in shot.prompt for a in entity.aliases)",
        'frame["label"].str.contains("door")',
        'any(map(label.__contains__, ["door"]))',
        '"from the reference" in prompt',
        '"door" in background_name',
        '"door" in canonical_name',
        '"face" in prompt_body',
        '"face" in shot.description_full',
        '"file" in shot.description',
        'label.rsplit(" of ", 1)',
    ],
    "prose_prefix": [
        'label.startswith("Previous shot")',
        'name.lower().endswith(("room", "hall"))',
        'ENDS = ("방", "실")\nlocation["name"].endswith(ENDS)',
        'str.startswith(label, "face")',
        'label.removeprefix("Previous ") != label',
    ],
    "prose_regex": [
        're.search(r"(?:extreme )?close", text)',
        're.search(r"\\bclose[- ]?up\\b", prompt, re.I)',
        're.match(pattern="(?i)face", string=label)',
        're.sub(r"doors?", "", description)',
        're.findall("창문|문", text)',
        'CLOSE = re.compile(r"(?P<kind>face|eyes)")\nCLOSE.search(shot.prompt)',
        're.compile("face").search(label)',
        'import re as rx\nrx.search("face", label)',
        'from re import search as look\nlook("face", label)',
        'SOME = ["face"]\nR = re.compile("|".join(map(re.escape, SOME)))\nR.search(label)',
        'for x in ("face", "eye"):\n    re.search(rf"\\b{x}\\b", label)',
        'ALL = [re.compile(p) for p in ("face", "eye")]\nany(p.search(label) for p in ALL)',
        're.search(rf"\\b{re.escape(entity.name)}\\b", shot.prompt)',
        'fnmatch.fnmatch(label, "*face*")',
        'class A:\n    some = re.compile("face")\nA.some.search(label)',
    ],
    "prose_equality": [
        'label == "close-up"',
        '"face" != ref["label"].lower()',
        'label in ("face", "eyes")',
        'character.name == "Mara"',
        'name == "민수"',
        'label.split()[0] == "previous"',
        'SOME = {"door"}\nany(w in SOME for w in text.split())',
        'match label.lower():\n    case "face" | "eyes":\n        pass',
        'match label.split():\n    case ["previous", *_]:\n        pass',
        'match ref:\n    case {"label": "face"}:\n        pass',
        'ROLES = {"face": 1}\nROLES.get(label.lower())',
    ],
    "prose_word_set": [
        'set(prompt.lower().split()) & {"door", "window"}',
        'SOME = frozenset({"door"})\nSOME.intersection(description.split())',
        'found = set(re.findall(r"\\w+", prompt))\nnot found.isdisjoint(["door"])',
        '{"door", "open"} <= {w.strip(",") for w in label.split()}',
    ],
    "word_list": [
        *(
            f'_BODY_{ending} = ("hand", "손")'
            for ending in ("NOUNS", "TOKENS", "KEYWORDS", "PATTERNS", "STEMS", "TAILS", "MARKERS")
        ),
        'KEYWORDS: frozenset[str] = frozenset({"hand"})',
        '_CLOSE_PATTERNS = [re.compile(r"close[- ]up")]',
        '_CLOSE_PATTERNS = re.compile(r"face|eyes")',
        '_PROP_NOUNS_KO = "칼 총".split()',
        '_CLOSE_KEYWORDS = {"face": 3, "eyes": 2}',
        '_PATTERNS = {Framing.CLOSE: r"face|eyes"}',
        '_KEYWORDS = {Kind.PROP: ["knife", "gun"]}',
        'class A:\n    _TAILS = ("는", "가")',
        'def f():\n    close_keywords = ["face", "eyes"]',
    ],
}

NEAR_MISSES = [
    're.findall(r"(?<![A-Za-z0-9])C\\d{2,}(?:O\\d{2,})?", prompt)',
    're.fullmatch(r"S(?P<scene>\\w+)_Shot(?P<shot>\\d+)", shot.label)',
    're.match(r"(?:BG|CH)(\\d+)", label)',
    're.sub(r"\\s+", " ", prompt)',
    're.search(r"[가-힣]", text)',
    're.search(r"\\.(png|jpe?g)$", name)',
    'label.startswith("S") and "_Shot" in label',
    'label == "S8_Shot4" or "C01" in prompt',
    'label == f"S{scene}_Shot{number}"',
    'entity_id.startswith(("C", "P"))',
    "member.id in shot.prompt",
    "any(each in prompt for each in character_ids)",
    "any(m.id in prompt for m in shot.cast)",
    "shot.framing == Framing.CLOSE",
    'shot.framing in ("close", "extreme_close")',
    'shot["framing"].lower() == "close"',
    'ref.role.value.startswith("previous_shot")',
    'shot.framing.name.lower() == "close"',
    'match shot.focus:\n    case "face":\n        pass',
    'match shot.focus, shot.label:\n    case "face", _:\n        pass',
    '"label" in ref and "prompt" not in shot',
    "label in shots_by_label",
    '"first" in shots_by_label',
    '"style" in prompts',
    'TITLES = {"face": 1}\nlabel in TITLES and TITLES.get(label)',
    'def f(prompt: dict[str, str]):\n    return "style" in prompt',
    'def f(prompt):\n    return "style" in prompt and prompt["style"]',
    'description = {"a": 1}\n"door" in description',
    'def f(label: Literal["yes", "no"]):\n    return label == "yes"',
    'name.lower().endswith((".png", ".jpg"))',
    'path.name.startswith("take") or file_name.endswith("json")',
    'name = path.name\nname.startswith("take")',
    'path.suffix.lower() in ("png", "jpg")',
    'model_name.startswith("gemini")',
    'name.startswith("ROADFLOW_") or name == "format"',
    '__name__ == "__main__"',
    '"\\n" in prompt or prompt.endswith((".", "!")) or label == ""',
    'url.startswith("https://") or text.startswith("data:")',
    "label == other.label",
    '"rate limit" in str(error).lower()',
    '# "door" in label\nEXAMPLE = \'"door" in label\'',
    'def f():\n    """if "door" in label: _DOOR_NOUNS = ["door"]"""',
    'def f(label):\n    s = label.lower()\ndef g(s):\n    return "door" in s',
    'def tidy(s):\n    return s.strip()\ntidy(label)\ntidy(shot.framing) == "close"',
    'prompt = "A door. " + description.replace("\\n", " ")',
    "MAX_TOKENS = 4096",
    "old.name.lower() in {each.lower() for each in (entity.name, *entity.aliases)}",
    're.sub(r"(?:shot )?S[^ _]+_Shot([0-9]+)", "", text)',
    '"rate limit" in message.lower() or "locked" in str(error.orig).lower()',
    'any(p.name.startswith("take") for p in folder.iterdir())',
    'found = [index["name"] for index in indexes]\n"unique_run" in found',
    'name.startswith("Contents/section") or text.endswith("&gt;")',
    "input_tokens > self.long_prompt_tokens - text_tokens",
    'MAX_TOKENS = {"flash": 8192}',
    '_ID_PATTERNS = (re.compile(r"C\\d{2,}"), re.compile(r"L\\d+B\\d+"))',
    '_ID_PATTERNS = {"character": r"C\\d+", "prop": re.compile(r"P\\d+")}',
    '_ID_PATTERNS = {r"C\\d+": "character"}',
    "[sid for sid in required if sid not in prompt]",
    '[name for name in archive.namelist() if name.endswith("xml")]',
    'prompt_name.startswith("director")',
    '_FILE_PATTERNS = ("*.png", "*.jpg")',
    '_KIND_NOUNS = {Kind.PROP: "object"}',
    "tokens = source.split()",
    "a = b\nb = a\n'door' in a",
]


@pytest.fixture
def found(tmp_path):
    def audit(code):
        (tmp_path / "a.py").write_text(code, encoding="utf-8")
        return blocking(audit_path(tmp_path))

    return audit


@pytest.mark.parametrize(("rule", "code"), [(rule, code) for rule, planted in PLANTED.items() for code in planted])
def test_a_planted_violation_is_found_once(found, rule, code):
    assert [residue.rule for residue in found(code)] == [rule]


@pytest.mark.parametrize("code", NEAR_MISSES)
def test_a_near_miss_is_left_alone(found, code):
    assert found(code) == []


@pytest.mark.parametrize(
    "use",
    [
        "from .lists import R\nR.search(label)",
        "from pkg import lists\nlists.R.search(label)",
        "import lists as known\nknown.R.search(label)",
    ],
)
def test_words_are_followed_through_an_import(tmp_path, use):
    (tmp_path / "pkg").mkdir()
    (tmp_path / "pkg/lists.py").write_text('import re\nfrom . import use\nR = re.compile("door")', encoding="utf-8")
    (tmp_path / "pkg/use.py").write_text(use, encoding="utf-8")
    assert [(each.file, each.line, each.rule) for each in audit_path(tmp_path)] == [("pkg/use.py", 2, "prose_regex")]
