import pytest

pytest.register_assert_rewrite("tests.orchestration.ui_truth")
