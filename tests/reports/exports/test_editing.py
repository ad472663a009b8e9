"""What people do to a shot list, and the plan that comes of it."""

import shutil

import pytest
from openpyxl import load_workbook
from openpyxl.utils import get_column_letter

from roadflow.core.errors import InputError
from roadflow.plan.model import CastMember, PropUse
from roadflow.planning.plan_import import import_plan
from roadflow.planning.spreadsheet.sheets import SHOTS
from roadflow.project import Project
from roadflow.reports.exports.xlsx import write_shot_list
from tests.reports.exports.sheets import ShotRows, edited, read_spreadsheet
from tests.reports.exports.studio import CONTRACT, project_with


@pytest.fixture
def sheet(workbook):
    return ShotRows(workbook)


@pytest.fixture
def read(plan, tmp_path):
    return lambda sheet, current=plan: read_spreadsheet(sheet.save(tmp_path / "shots.csv"), current)


@pytest.fixture
def part(run, contract, tmp_path):
    def export(target):
        assert run("-C", contract.root, "export", target, "--out", tmp_path / "part.xlsx").exit_code == 0
        return tmp_path / "part.xlsx"

    return export


def cell(heading, row):
    return f"cell {get_column_letter([each.heading for each in SHOTS.columns].index(heading) + 1)}{row} ({heading})"


def labels(plan, scene=None):
    return [shot.label for shot in plan.shots if scene in (None, shot.scene)]


def refusal(read, *arguments):
    with pytest.raises(InputError) as caught:
        read(*arguments)
    return caught.value.cause


def test_one_edited_cell_changes_one_field(sheet, read, plan):
    sheet["S8_Shot4"]["Framing"] = "Extreme Wide"
    assert read(sheet) == plan.replace(
        shots=[plan.shots[0].model_copy(update={"framing": "extreme_wide"}), *plan.shots[1:]]
    )


def test_cast_and_props_are_read_as_people_type_them(sheet, read):
    sheet["S8_Shot4"]["Cast"] = "c01o03:soaked; Position = LEFT; far\n\nDo-jin; off camera;"
    sheet["S8_Shot4"]["Props"] = 'bicycle; reference: TRUE; directional; orientation: "left; tilted"'
    sheet["S13_Shot6"]["Cast"] = "C01, C02O03"
    first, second = read(sheet).shots[:2]
    assert first.cast == (
        CastMember(id="C01", outfit="O03", state="soaked", position="left", depth="far"),
        CastMember(id="C02", presence="off_camera"),
    )
    assert first.props == (
        PropUse(id="P03", reference_required=True, directionality="directional", orientation="left; tilted"),
    )
    assert [member.look for member in second.cast] == ["C01", "C02O03"]


def test_crew_fields_and_an_inserted_number_are_read_as_crews_type_them(sheet, read):
    typed = {"Framing": "B.S", "Camera move": "틸트 업", "Seconds": "2,5 초", "Cast": "C01; O.S; 앉음"}
    sheet.copy("S15_Shot1", Shot="1a", **typed)
    sheet["S15_Shot5"]["Previous"] = "s15 shot 1a"
    shots = read(sheet).shot_by_label
    new, member = shots["S15_Shot1A"], CastMember(id="C01", presence="off_camera", posture="sitting")
    assert (new.framing, new.camera_move, new.duration_s, new.cast) == ("medium_close", "tilt_up", 2.5, (member,))
    assert shots["S15_Shot5"].previous.shot == "S15_Shot1A"


def test_a_card_needs_no_location(sheet, read):
    sheet.rows.append({"Scene": "8", "Prompt": "1998", "Framing": "wide", "Card": "자막"})
    assert (read(sheet).shots[1].card, read(sheet).shots[1].location) == ("title", "")


def test_a_row_added_at_the_foot_ends_its_scene(sheet, read):
    sheet.rows.append({"Scene": "13", "Prompt": "Rain.", "Framing": "wide", "Location": "Bus Stop"})
    new = read(sheet).shots[5]
    assert (new.label, new.uid, new.location) == ("S13_Shot10", None, "L11")


@pytest.mark.parametrize("copy_first", [False, True])
def test_of_two_rows_with_one_uid_the_unchanged_one_keeps_it(sheet, read, plan, copy_first):
    sheet.copy("S8_Shot4", Shot=5, Prompt="C01O02 turns.")
    if copy_first:
        sheet.rows[:2] = sheet.rows[1] | {"Shot": 4}, sheet.rows[0] | {"Shot": 5}
    uids = {shot.prompt: shot.uid for shot in read(sheet).shots[:2]}
    assert uids == {plan.shots[0].prompt: plan.shots[0].uid, "C01O02 turns.": None}


def test_a_copy_with_the_same_number_names_both_cells(sheet, read):
    sheet.copy("S8_Shot4")
    assert "cell B2 (Shot) and cell B3 (Shot)" in refusal(read, sheet)


def test_rows_can_be_deleted_and_reordered(sheet, read):
    sheet.rows.remove(sheet["S8_Shot4"])
    sheet.rows[:2] = sheet.rows[1], sheet.rows[0]
    assert labels(read(sheet))[:3] == ["S13_Shot7", "S13_Shot6", "S13_Shot8"]


def test_previous_follows_its_shot_through_renumbering_and_a_second_import(sheet, tmp_path):
    project = project_with(tmp_path / "film")
    sheet.copy("S15_Shot1", Shot=2)
    sheet["S15_Shot1"]["Prompt"] = "A new opening."
    sheet.rows.append({"Scene": "8", "Prompt": "Rain.", "Framing": "wide", "Location": "L09"})
    for _ in range(2):
        revision = import_plan(project, "ep01", sheet.save(tmp_path / "shots.csv")).revision
        assert (revision.number, revision.plan.shot_by_label["S15_Shot5"].previous.shot) == (2, "S15_Shot2")


def test_previous_does_not_pass_to_the_shot_that_took_a_deleted_number(sheet, read):
    sheet.rows.remove(sheet["S15_Shot5"])
    sheet["S15_Shot1"]["Shot"] = 5
    assert f"{cell('Previous', 8)}: S15_Shot5 was deleted" in refusal(read, sheet)


def test_emptying_previous_removes_the_whole_edge(sheet, read):
    sheet["S15_Shot5"]["Previous"] = None
    assert read(sheet).shot_by_label["S15_Shot5"].previous is None


def test_absent_columns_and_scenes_stay_as_they_are(sheet, read, plan):
    sheet.header, sheet.rows = ["Prompt", "Shot", "Scene", "Notes"], [sheet["S15_Shot5"] | {"Notes": "ask the DP"}]
    sheet.rows += [{"Scene": 15, "Shot": number, "Prompt": "New."} for number in (6, 7, 8, 1)]
    sheet.rows.sort(key=lambda row: row["Shot"])
    result = read(sheet)
    assert labels(result) == labels(plan)
    assert result.shot_by_label["S15_Shot6"] == plan.shot_by_label["S15_Shot6"].model_copy(update={"prompt": "New."})


@pytest.mark.parametrize("target", ["ep01.S13..S15", "ep01.S23", "ep01.S15_Shot5"])
def test_an_unedited_part_is_no_change(part, read, plan, target):
    assert read_spreadsheet(part(target), plan) == plan == read(ShotRows(part(target)))


def test_a_part_deletes_and_adds_only_within_its_scenes(part, read, plan):
    sheet = ShotRows(part("ep01.S19..S21"))
    sheet.rows.remove(sheet["S21_Shot6"])
    sheet.copy("S19_Shot1", Shot=None)
    sheet.copy("S19_Shot2", Scene="8", Shot=None)
    expected = labels(plan)
    expected.remove("S21_Shot6")
    expected.insert(expected.index("S19_Shot2"), "S19_Shot3")
    expected.insert(1, "S8_Shot5")
    assert labels(read(sheet)) == expected


def test_a_part_cannot_delete_what_another_scene_builds_on(part, read):
    sheet = ShotRows(part("ep01.S13"))
    sheet.rows.remove(sheet["S13_Shot6"])
    assert "shot S23_Shot4 (not in this file), previous.shot: the deleted S13_Shot6" in refusal(read, sheet)


def test_a_scene_that_was_planned_after_the_export_stays(workbook, plan):
    entity = plan.entities[-2].model_copy(update={"id": "L20", "name": "roof"})
    shot = plan.shots[1].model_copy(update={"scene": "30", "uid": "late", "location": "L20"})
    later = plan.replace(entities=[*plan.entities, entity], shots=[*plan.shots, shot])
    assert read_spreadsheet(workbook, later) == later


def test_the_other_sheets_are_editable(workbook, plan, tmp_path):
    shutil.copy(CONTRACT.with_name("mood.png"), tmp_path / "minsu.png")
    changes = {
        ("Entities", 2, "Name"): "지수",
        **{("Entities", 20, key): value for key, value in {"Id": "c04", "Kind": "Character", "Name": "민수"}.items()},
        ("Entities", 20, "Image"): "minsu.png",
        ("Plates", 3, "Time"): "NIGHT",
        ("Scenes", 2, "Scene"): 8,
        ("Scenes", 2, "Story day"): 2,
        ("Scenes", 2, "Fixed elements"): "a clock; framings: wide, Medium",
        ("Style", 2, "Style"): "charcoal",
        ("Shots", 2, "Cast"): "C01O02 (서연)\n민수",
    }
    result = read_spreadsheet(edited(workbook, tmp_path / "edited.xlsx", changes), plan)
    assert (result.style, result.entities[0].name, result.plates[1].time) == ("charcoal", "지수", "night")
    assert (result.entities[-1].id, result.entities[-1].image) == ("C04", "minsu.png")
    assert (result.scenes[0].story_day, result.scenes[0].fixed_elements[0].framings) == (2, ("wide", "medium"))
    assert [member.look for member in result.shots[0].cast] == ["C01O02", "C04"]


@pytest.mark.parametrize(
    ("sheet_title", "row", "heading", "value", "expected"),
    [
        ("Shots", 2, "Framing", "cowboy", f"sheet Shots, {cell('Framing', 2)}: should be one of extreme_wide"),
        ("Shots", 3, "Prompt", None, f"{cell('Prompt', 3)}: must be filled in"),
        ("Shots", 2, "Cast", "C09", f"{cell('Cast', 2)}, shot S8_Shot4: the plan has no character C09"),
        ("Shots", 2, "Cast", "C01; left", f"{cell('Cast', 2)}: 'left' is ambiguous"),
        ("Shots", 2, "Cast", "C01 (Do-jin)", f"{cell('Cast', 2)}: 'C01 (Do-jin)' is ambiguous"),
        ("Shots", 2, "Props", "P03", f"{cell('Props', 2)}: P03 needs `; reference: yes or no`"),
        ("Shots", 2, "Plate", "L12B01", f"{cell('Plate', 2)}, shot S8_Shot4: L12B01 is a plate of L12"),
        ("Shots", 2, "Lens mm", -5, f"{cell('Lens mm', 2)}"),
        ("Shots", 2, "Shot", 1.5, "cell B2 (Shot): should be a whole number"),
        ("Shots", 2, "Usage", "exact_background", f"{cell('Previous', 2)}: must be filled in"),
        ("Shots", 8, "Previous", "s23 shot 1", f"{cell('Previous', 8)}, shot S15_Shot5: S23_Shot1 is not an earlier"),
        ("Shots", 2, "Extras", "absent.png; note: x", f"{cell('Extras', 2)}, shot S8_Shot4: the picture"),
        ("Shots", 1, "Framing", "Framming", "there is no column 'Framming'; did you mean Framing?"),
        ("Shots", 1, "Status", "prompt", "there are two prompt columns"),
        ("Entities", 3, "Id", "C01", "sheet Entities, cell A2 (Id) and sheet Entities, cell A3 (Id)"),
        ("Plates", 2, "Parent", "L09B02", "sheet Plates, cell C2 (Parent), plate L09B01: the plates form a cycle"),
    ],
)
def test_an_error_names_its_cell(workbook, plan, tmp_path, sheet_title, row, heading, value, expected):
    path = edited(workbook, tmp_path / "bad.xlsx", {(sheet_title, row, heading): value})
    assert expected in refusal(read_spreadsheet, path, plan)


def test_a_backup_sheet_and_a_sheet_of_notes_are_left_alone(workbook, plan, tmp_path):
    book = load_workbook(workbook)
    book.copy_worksheet(book["Shots"]).delete_rows(3, 5)
    book.create_sheet("Call times", 0).append(["Crew", "07:00"])
    book.save(tmp_path / "more.xlsx")
    assert read_spreadsheet(tmp_path / "more.xlsx", plan) == plan


def test_a_file_of_another_episode_may_start_a_plan_but_not_change_one(contract, tmp_path):
    write_shot_list(contract, "ep01", tmp_path / "plan.xlsx")
    project = Project.create(tmp_path / "other")
    import_plan(project, "ep02", tmp_path / "plan.xlsx")
    assert "exported from ep01, not from ep02" in refusal(import_plan, project, "ep02", tmp_path / "plan.xlsx")


def test_an_unedited_workbook_makes_no_revision(contract, workbook):
    assert import_plan(contract, "ep01", workbook).revision.number == 1
