"""Tiny tokenizers and models for the pipeline's tests, and a model whose logits a test writes."""

from collections.abc import Callable
from functools import cache
from string import ascii_letters, digits
from typing import Any

import torch
import transformers
from tokenizers.pre_tokenizers import ByteLevel

from hf_mpcn.readers.question_answering import QuestionAnsweringPipeline

WORDS = "who what red green blue Mia saw Tom left Kyoto Japan sun ##flow ##er . ? ( ) / [ ] 京 都"
CHARACTERS = [prefix + character for prefix in ("", "##") for character in ascii_letters + digits]
VOCABULARY = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *WORDS.split(), *CHARACTERS]
SIZES = {"hidden_size": 8, "num_hidden_layers": 1, "num_attention_heads": 1, "intermediate_size": 8}


def bert_tokenizer(**settings: Any) -> Any:
    vocabulary = {token: index for index, token in enumerate(VOCABULARY)}
    return transformers.BertTokenizer(vocab=vocabulary, do_lower_case=False, **settings)


def roberta_tokenizer() -> Any:
    merges = [("Ġ", "T"), ("o", "m"), ("ĠT", "om"), ("Ġ", "Ġ"), ("Ċ", "Ċ")]
    tokens = ["<s>", "<pad>", "</s>", "<unk>", "<mask>", *sorted(ByteLevel.alphabet()), *map("".join, merges)]
    return transformers.RobertaTokenizer(vocab={token: index for index, token in enumerate(tokens)}, merges=merges)


@cache
def random_pipeline(kind: str) -> QuestionAnsweringPipeline:
    """An untrained "bert" or "roberta", with weights large enough that no two spans tie."""
    torch.manual_seed(0)
    tokenizer = bert_tokenizer() if kind == "bert" else roberta_tokenizer()
    config = transformers.AutoConfig.for_model(kind, vocab_size=len(tokenizer), initializer_range=0.5, **SIZES)
    model = transformers.AutoModelForQuestionAnswering.from_config(config)
    return QuestionAnsweringPipeline(model, tokenizer, device="cpu")


class Scripted(torch.nn.Module):
    device = torch.device("cpu")

    def __init__(self, logits: Callable[[torch.Tensor], torch.Tensor], config: Any) -> None:
        super().__init__()
        self.logits, self.config = logits, config
        self.shapes: list[tuple[int, ...]] = []

    def forward(self, input_ids: torch.Tensor, **_: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        self.shapes.append(tuple(input_ids.shape))
        return self.logits(input_ids), self.logits(input_ids)


def scripted(peaks: dict[str, float], config: Any = None, **keywords: Any) -> QuestionAnsweringPipeline:
    """A pipeline whose start and end logits are `peaks[token]` wherever that token stands, and 0 elsewhere."""
    table = torch.zeros(len(VOCABULARY))
    for token, logit in peaks.items():
        table[VOCABULARY.index(token)] = logit
    model = Scripted(table.__getitem__, config or transformers.PretrainedConfig())
    return QuestionAnsweringPipeline(model, bert_tokenizer(), device="cpu", **keywords)


def reader_config(**fields: Any) -> Any:
    """The fields by which the pipeline knows one of our readers."""
    return transformers.PretrainedConfig(
        **{"piece_len": 2048, "piece_overlap": 128, "max_answer_len": None, "no_answer": True} | fields
    )


def spans(answers: list[dict[str, Any]]) -> list[tuple[int, int]]:
    return [(answer["start"], answer["end"]) for answer in answers]
