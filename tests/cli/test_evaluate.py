"""What `hf-mpcn evaluate` tells of a table's blank answers."""

import pytest

from hf_mpcn.cli import main


@pytest.mark.parametrize(("blanks", "warned"), [(0, False), (1, True), (20, False)])
def test_a_stray_blank_answer_that_turns_abstaining_on_is_named(blanks, warned, tmp_path, capsys):
    rows = "When?,It opened in 1990.,1990\n" * 60 + "Who?,It opened in 1990.,\n" * blanks
    (table := tmp_path / "rows.csv").write_text("question,context,answer\n" + rows)
    assert main(["evaluate", str(table), "--limit=2"]) == 0
    assert ("the answer is blank at row 62" in capsys.readouterr().err) == warned
