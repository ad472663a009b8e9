import pytest

from roadflow.rules.audit.closed_lists import closed_lists


@pytest.mark.parametrize(
    "text",
    [
        "Close-up keywords: face, eyes, lips.",
        'If the description contains "face", "eyes" or "lips", it is a close-up.',
        "When the line mentions any of: knife, gun, rope, mark the prop.",
        "Look for the following words:\n\n- face\n- eyes\n- lips\n",
        "Patterns:\n1. close on\n2. tight on\n3. we see",
        "다음 단어가 있으면 클로즈업이다: 얼굴, 눈, 입술",
        "Keywords:\n\n1. face\n2. eyes\n3. lips",
        "## Patterns\n\n- face\n- eyes\n- lips",
        "**Patterns**: face, eyes, lips",
        "Pattern list: face / eyes / lips",
        "Look for the words face, eyes and lips.",
        "키워드: 등장, 퇴장, 등불",
        "Only these keywords count, for example in action: face, eyes, lips.",
        "See the example below.\n\nKeywords: face, eyes, lips.",
    ],
)
def test_a_closed_list_is_found(text):
    assert len(list(closed_lists(text))) == 1


@pytest.mark.parametrize(
    "text",
    [
        "Close-up keywords (non-exhaustive): face, eyes, lips.",
        "Keywords: face, eyes, lips. This list is not exhaustive.",
        'Words such as "face", "eyes" or "lips" may hint at it.',
        "Keywords (nonexhaustive): face, eyes, lips.",
        "Keywords (NON_EXHAUSTIVE): face, eyes, lips.",
        "키워드: 얼굴, 눈, 입술 등",
        "Framing keywords: `wide`, `medium`, `close`, `extreme_close`.",
        "Set framing to one of: wide, medium, close.",
        "Draw no text, captions, borders or logos.",
        "Do not match keywords. Read the scene, the cast, and the notes.",
        "Keywords are no guide to what a scene means, because the same word does many jobs, so read it whole.",
    ],
)
def test_an_open_list_an_enum_or_a_sentence_is_left_alone(text):
    assert list(closed_lists(text)) == []
