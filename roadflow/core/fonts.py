"""The one font that roadflow draws with. It is a dependency, so Hangul draws on a machine that has no fonts."""

from pathlib import Path

from noto_cjk_sans_jp_regular import FONT_PATH


def font_path() -> Path:
    """Noto Sans CJK: Latin, kana, Chinese characters and all 11,172 Hangul syllables."""
    return Path(str(FONT_PATH))
