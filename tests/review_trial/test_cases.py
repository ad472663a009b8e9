"""The trial's stills are what its report says that they are."""

from tests.review_trial.films import cases


def test_half_of_thirty_distinct_stills_have_a_fault():
    faults, planned, drawn = zip(*cases(seed=1), strict=True)
    assert (len(faults), faults.count(None)) == (30, 15)
    assert len({str((each["cast"], each["plate"], each["framing"])) for each in drawn}) == 30
    assert [one != other for one, other in zip(planned, drawn, strict=True)] == [
        fault not in (None, "lettering") for fault in faults
    ]
