"""A derived model carries its base's credits, and code its licence."""

from pathlib import Path

from huggingface_hub import ModelCard
from transformers import AutoConfig, BertConfig, pipeline

import hf_mpcn
from hf_mpcn.hub import add_credits, publish, write_card, write_export_card
from tests.helpers.loopback_hub import Repo

LICENSE = (Path(__file__).parents[2] / "LICENSE").read_bytes()
BUNDLED_CREDITS = ("Rajpurkar", "all-MiniLM-L6-v2", "tinyroberta-squad2", "CC BY 4.0", "Apache License 2.0")


def test_credits_outlast_stock_saves_and_join_a_card_of_the_users_own(hub, tmp_path):
    source = hf_mpcn.BUNDLED_READER
    for generation in ("child", "grandchild"):
        pipeline("question-answering", model=source).save_pretrained(source := str(tmp_path / generation))
    (tmp_path / "grandchild/README.md").write_text("My own words.")
    publish(source, "mine")
    files = hub.models["tester/mine"].files
    assert files["LICENSE-CODE"] == LICENSE
    for credit in BUNDLED_CREDITS:
        assert credit.encode() in files["README.md"]

    (tmp_path / "grandchild/README.md").write_bytes(files["README.md"])
    publish(source, "again")
    assert hub.models["tester/again"].files["README.md"] == files["README.md"]


def test_each_run_adds_its_base_teacher_and_data_once(hub, tmp_path):
    card = b"---\nlicense: cc-by-4.0\ndatasets: [tester/rows]\n---\n"
    hub.models["tester/base"] = Repo({"README.md": card})
    config = BertConfig()
    add_credits(config, {"base_model": "tester/base", "train_data": "rajpurkar/squad"}, base="tester/base")
    config.save_pretrained(tmp_path / "child")
    config = AutoConfig.from_pretrained(tmp_path / "child")
    run = {"base_model": "child", "teacher": "tester/absent", "train_data": "rajpurkar/squad"}
    add_credits(config, run, base=tmp_path / "child")
    assert [credit.split(" is by")[0] for credit in config.credits] == [
        "Fine-tuned from tester/base (licence cc-by-4.0; trained on tester/rows).",
        "SQuAD",
        "Fine-tuned from child.",
        "Trained on rows that were model-labelled by tester/absent.",
    ]


def test_credits_stay_text(tmp_path):
    hf_mpcn.MPCNConfig(credits=["<b>my_rows</b> [a](b) _c_\n# d"]).save_pretrained(tmp_path)
    write_card(tmp_path)
    assert r"- \<b\>my_rows\</b\> \[a\](b) \_c\_ \# d" in (tmp_path / "README.md").read_text()


def test_an_export_has_the_credits_and_both_licences(tmp_path):
    write_export_card(tmp_path, AutoConfig.from_pretrained(hf_mpcn.BUNDLED_READER), hf_mpcn.BUNDLED_READER)
    card = ModelCard.load(tmp_path / "README.md")
    assert card.data.license == "apache-2.0"
    assert all(credit in card.text for credit in BUNDLED_CREDITS)
    assert str(Path(hf_mpcn.BUNDLED_READER).parent) not in card.content
    assert (tmp_path / "LICENSE-CODE").read_bytes() == LICENSE
