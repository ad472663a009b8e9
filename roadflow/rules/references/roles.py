"""The eleven roles that a reference can have."""

from enum import StrEnum


class RefRole(StrEnum):
    BACKGROUND_CHAIN_REF = "background_chain_ref"
    PREVIOUS_SHOT_SAME_FRAME_ZOOMED = "previous_shot_same_frame_zoomed"
    PREVIOUS_SHOT_SAME_ROOM = "previous_shot_same_room"
    PREVIOUS_SHOT_CONTINUITY = "previous_shot_continuity"
    BACKGROUND_GENERAL = "background_general"
    CHARACTER_STATE_REF = "character_state_ref"
    CHARACTER_REF = "character_ref"
    OUTFIT_REF_EXPLICIT = "outfit_ref_explicit"
    OUTFIT_REF_INLINE = "outfit_ref_inline"
    PROP_REF = "prop_ref"
    FALLBACK = "fallback"


PREVIOUS_ROLES = frozenset(
    {RefRole.PREVIOUS_SHOT_SAME_FRAME_ZOOMED, RefRole.PREVIOUS_SHOT_SAME_ROOM, RefRole.PREVIOUS_SHOT_CONTINUITY}
)
PEOPLE_ROLES = frozenset(
    {RefRole.CHARACTER_REF, RefRole.CHARACTER_STATE_REF, RefRole.OUTFIT_REF_INLINE, RefRole.OUTFIT_REF_EXPLICIT}
)
BACKGROUND_ROLES = PREVIOUS_ROLES | {RefRole.BACKGROUND_CHAIN_REF, RefRole.BACKGROUND_GENERAL}
