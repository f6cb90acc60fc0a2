"""Other people's models: nothing is assumed of them."""

import pytest
import torch
import transformers
from tokenizers import Tokenizer, processors

import hf_mpcn
from tests.helpers.architectures import ARCHITECTURES, tiny_model
from tests.helpers.pipeline_models import VOCABULARY, Scripted, bert_tokenizer

CONTEXTS = ["Mia saw Tom . " * 12, "Tom left Kyoto", "Mia saw Japan", "Mia saw Tom . red green"]
NEED_MORE_THAN_TEXT = {"lxmert"}  # pictures
NEED_ANOTHER_LIBRARY = {"layoutlmv2"}  # detectron2
TWO_SEPARATORS = {"longformer"}


def tokenizer_with(pair, **settings):
    backend = Tokenizer.from_str(bert_tokenizer().backend_tokenizer.to_str())
    specials = [(token, VOCABULARY.index(token)) for token in ("[CLS]", "[SEP]")]
    backend.post_processor = processors.TemplateProcessing("$A", pair, specials)
    return transformers.PreTrainedTokenizerFast(tokenizer_object=backend, **settings)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("architecture", sorted(set(ARCHITECTURES) - NEED_ANOTHER_LIBRARY))
def test_alone_equals_in_a_list_equals_a_second_call(architecture):
    middle = "[SEP] [SEP]" if architecture in TWO_SEPARATORS else "[SEP]"
    tokenizer = tokenizer_with(f"[CLS] $A {middle} $B [SEP]", cls_token="[CLS]", pad_token="[PAD]")
    pipe = transformers.pipeline("question-answering", model=tiny_model(architecture), tokenizer=tokenizer)
    if architecture in NEED_MORE_THAN_TEXT:
        with pytest.raises(ValueError, match="needs nothing but text"):
            pipe("who", CONTEXTS[0])
        return
    alone = [pipe("who", context) for context in CONTEXTS]
    expected = [answer | {"score": pytest.approx(answer["score"], rel=1e-3)} for answer in alone]
    assert pipe("who", CONTEXTS * 2) == expected * 2
    assert pipe("who", CONTEXTS[0]) == expected[0]


@pytest.mark.parametrize(
    ("pair", "settings", "position"),
    [
        ("$A [SEP] $B [SEP]", {}, 0),  # T5
        ("$A $B", {"bos_token": "[CLS]"}, 0),  # GPT-2
        ("$A $B", {"padding_side": "left"}, 0),  # BLOOM
        ("[SEP] [CLS] $A $B", {"bos_token": "[CLS]"}, 1),
        ("$A [SEP] $B [SEP] [CLS]", {"cls_token": "[CLS]", "padding_side": "left"}, -1),  # XLNet
    ],
)
def test_a_model_abstains_where_run_qa_teaches_it_to(pair, settings, position):
    def logits(input_ids):
        return 20.0 * (torch.arange(input_ids.shape[1]) == position % input_ids.shape[1]).expand_as(input_ids)

    model = Scripted(logits, transformers.PretrainedConfig())
    pipe = hf_mpcn.QuestionAnsweringPipeline(model, tokenizer_with(pair, **settings), device="cpu")
    assert pipe("who", "red blue")["answer"]
    assert pipe("who", "red blue", handle_impossible_answer=True) == {
        "score": pytest.approx(1),
        "start": 0,
        "end": 0,
        "answer": "",
    }
