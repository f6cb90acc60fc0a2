"""The tree is as docs/architecture.md tells it."""

import re
from pathlib import Path

import hf_mpcn

ROOT = Path(__file__).parents[1]
PACKAGE = ROOT / "hf_mpcn"


def test_the_map_names_every_folder_and_top_module():
    page = (ROOT / "docs" / "architecture.md").read_text(encoding="utf-8")
    folders = {f"{file.parent.name}/" for file in PACKAGE.rglob("*.py") if file.parent != PACKAGE}
    modules = {file.name for file in PACKAGE.glob("*.py")}
    assert len(modules) <= 12
    assert not [name for name in folders | modules if name not in page]


def test_no_test_imports_another():
    for file in (ROOT / "tests").rglob("*.py"):
        assert not re.search(r"^\s*(from|import) [\w.]*\btest_", file.read_text(encoding="utf-8"), re.MULTILINE), file


def test_every_public_name_is_in_the_reference_and_has_a_docstring():
    page = (ROOT / "docs" / "api.md").read_text(encoding="utf-8")
    for name in hf_mpcn.__all__:
        assert name in page
        assert isinstance(value := getattr(hf_mpcn, name), str) or vars(value).get("__doc__") or value.__doc__
