"""What both readers share: splitting the pair, word features, the encoder, the loss and safe loading."""

import warnings
from contextlib import nullcontext
from typing import Any, NamedTuple

import torch
from safetensors import SafetensorError
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, pad
from transformers import PreTrainedModel, initialization
from transformers.modeling_outputs import QuestionAnsweringModelOutput

from .configuration_reader import ReaderConfig
from .cpu_cores import is_forked
from .cpu_threads import cores_lent_to_workers
from .layers import (
    MASKED,
    Alignment,
    Dropout,
    MaskedLSTM,
    SelfAttention,
    attention,
    keep_mask,
    masked_softmax,
    unit_vectors,
)
from .tokenization_glove import UNKNOWN_ID

TABLE = "embeddings.weight"
MATCH_SCALE = 4  # about a word vector's length, so that its many numbers do not drown a match's one


class Text(NamedTuple):
    """A batch of questions or of passages, padded on the right."""

    mask: Tensor  # (batch, position)
    words: Tensor  # (batch, position, embedding_size)
    encoded: Tensor  # (batch, position, encoded_size)


class ReaderForQuestionAnswering(PreTrainedModel):
    """A reader is this class with a `match` and a `point` of its own."""

    config: ReaderConfig
    accepts_loss_kwargs = False

    def __init__(self, config: ReaderConfig, word_by_word: bool = False) -> None:
        super().__init__(config)
        config.check_windows()  # `from_pretrained` may have changed either
        embedding, hidden = config.embedding_size, config.hidden_size
        word_size = embedding * (1 + config.aligned_question) + config.exact_match + 2 * config.soft_match
        self.embeddings = nn.Embedding.from_pretrained(torch.empty(config.vocab_size, embedding))
        if config.train_word_vectors == "unknown":
            self.unknown_vector = nn.Parameter(torch.empty(embedding))
        self.dropout = Dropout(config.dropout, config.locked_dropout)
        self.inner_dropout = Dropout(config.inner_dropout, config.locked_dropout)
        if config.aligned_question:
            self.word_alignment = Alignment(embedding, embedding)
        self.encoder = MaskedLSTM(word_size, hidden, config.bidirectional_encoder, word_by_word)
        if not config.share_encoder:
            self.question_encoder = MaskedLSTM(word_size, hidden, config.bidirectional_encoder, word_by_word)
        if config.self_attention:
            self.self_attention = SelfAttention(hidden, config.bottleneck, self.inner_dropout)
        if config.no_answer:
            self.no_answer = nn.Sequential(nn.Linear(4 * hidden, hidden), nn.Tanh(), nn.Linear(hidden, 2))
        self._freeze_vectors()

    def match(self, passage: Text, question: Text) -> tuple[Tensor, tuple[Tensor, ...]]:
        """Passage states that know the question, (batch, passage, 2 * hidden), and the attention maps behind them."""
        raise NotImplementedError

    def point(self, states: Tensor, mask: Tensor) -> Tensor:
        """Start and end logits, (batch, 2, passage)."""
        raise NotImplementedError

    def forward(
        self,
        input_ids: Tensor,
        attention_mask: Tensor | None = None,
        token_type_ids: Tensor | None = None,
        start_positions: Tensor | None = None,
        end_positions: Tensor | None = None,
        output_attentions: bool | None = None,
        return_dict: bool | None = None,
    ) -> QuestionAnsweringModelOutput | tuple[Any, ...]:
        """One start and end logit for each position of `[CLS] question [SEP] passage [SEP]`.

        Args:
            input_ids, attention_mask, token_type_ids: The tokenizer's encoding of the pairs, padded on either side.
            start_positions, end_positions: Each answer's first and last position, for the loss.
            output_attentions: Also give the attention maps, by passage word and question word, without special tokens.

        Returns:
            `start_logits` and `end_logits`, each (batch, position), which are -10,000 where no answer can be; and
            `loss`, the two cross-entropies added and averaged over the rows.
        """
        if token_type_ids is None:
            raise ValueError("`token_type_ids` is missing. It tells question from passage: pass all of the encoding.")
        mask = torch.ones_like(input_ids, dtype=torch.bool) if attention_mask is None else attention_mask != 0
        with_attentions = self.config.output_attentions if output_attentions is None else output_attentions
        logits, attentions = self.read(input_ids, mask, token_type_ids != 0, with_attentions=with_attentions)
        start_logits, end_logits = logits[:, 0].contiguous(), logits[:, 1].contiguous()
        loss = None
        if start_positions is not None and end_positions is not None:
            loss = span_loss(start_logits, end_logits, start_positions, end_positions) / len(input_ids)
        output = QuestionAnsweringModelOutput(loss, start_logits, end_logits, attentions=attentions)  # type: ignore[arg-type]
        return output if (self.config.return_dict if return_dict is None else return_dict) else output.to_tuple()

    def read(
        self, input_ids: Tensor, attention_mask: Tensor, is_passage: Tensor, *, with_attentions: bool
    ) -> tuple[Tensor, tuple[Tensor, ...] | None]:
        """Logits as (batch, 2, position), given two boolean masks. `is_passage` includes the last [SEP]."""
        cls_position, head_length, passage_length = pair_layout(attention_mask, is_passage)
        question_length, passage_start = head_length - 2, cls_position + head_length
        question_step, passage_step = (1, 1) if with_attentions else self._length_steps(passage_length)
        question_positions, question_mask = _run_of_positions(cls_position + 1, question_length, question_step)
        passage_positions, passage_mask = _run_of_positions(passage_start, passage_length, passage_step)
        passage_ids, question_ids = input_ids.gather(1, passage_positions), input_ids.gather(1, question_positions)

        states, attentions = self.match(*self._encode(passage_ids, passage_mask, question_ids, question_mask))
        if self.config.self_attention:
            states = self.self_attention(states, passage_mask)
        states = self.dropout(states)
        logits = self.point(states, passage_mask)
        logits = logits.to(torch.promote_types(logits.dtype, torch.float32))  # bfloat16 cannot hold MASKED exactly
        logits = logits.masked_fill(~passage_mask[:, None], MASKED)

        placed = logits.new_full((input_ids.shape[0], 2, input_ids.shape[1]), MASKED)
        placed = placed.scatter(2, passage_positions[:, None].expand_as(logits), logits)
        if self.config.no_answer:
            best = masked_softmax(logits, passage_mask[:, None]).to(states.dtype) @ states  # (batch, 2, 2 * hidden)
            null = self.no_answer(best.flatten(1))[:, :, None].to(placed.dtype)
            placed = placed.scatter(2, cls_position[:, None].expand_as(null), null)
            if self.config.log_odds:  # the loss leaves each row's level free, and only the gap to `null` is learnt
                placed = (placed - null).masked_fill(placed == MASKED, MASKED)
        return placed, attentions if with_attentions else None

    def _length_steps(self, passage_length: Tensor) -> tuple[int, int]:
        """What to round the two lengths up to. oneDNN compiles and keeps kernels for each shape; many, in training."""
        if not self.training:
            return 4, 8
        return 8, 16 if passage_length.max() <= 256 else 64

    def _encode(
        self, passage_ids: Tensor, passage_mask: Tensor, question_ids: Tensor, question_mask: Tensor
    ) -> tuple[Text, Text]:
        passage, question = [self._embed(passage_ids)], [self._embed(question_ids)]
        if self.config.aligned_question:
            scores = self.word_alignment(passage[0], question[0])
            passage.append(attention(scores, question_mask) @ question[0])
            question.append(attention(scores.mT, passage_mask) @ passage[0])
        if self.config.exact_match or self.config.soft_match:
            pairs = self._compare_words(passage_ids, question_ids, passage_mask[:, :, None] & question_mask[:, None, :])
            passage.append((MATCH_SCALE * pairs.amax(3)).mT.to(passage[0].dtype))
            question.append((MATCH_SCALE * pairs.amax(2)).mT.to(passage[0].dtype))
        question_encoder = self.encoder if self.config.share_encoder else self.question_encoder
        return (
            Text(passage_mask, passage[0], self.encoder(passage, passage_mask)),
            Text(question_mask, question[0], question_encoder(question, question_mask)),
        )

    def _compare_words(self, passage_ids: Tensor, question_ids: Tensor, pair_mask: Tensor) -> Tensor:
        """How well each pair of words matches, from 0 to 1: (batch, measure, passage, question)."""
        same = ((passage_ids[:, :, None] == question_ids[:, None, :]) & pair_mask).to(self.embeddings.weight.dtype)
        measures = [same] if self.config.exact_match else []
        if self.config.soft_match:
            passage, question = (unit_vectors(self.embeddings(ids)) for ids in (passage_ids, question_ids))
            measures += [same / same.sum(1, keepdim=True).clamp_min(1), (passage @ question.mT).relu() * pair_mask]
        return torch.stack(measures, 1)

    def _embed(self, ids: Tensor) -> Tensor:
        if self.training and self.config.word_dropout:
            ids = ids.where(keep_mask(ids, self.config.word_dropout), UNKNOWN_ID)
        vectors = self.embeddings(ids)
        if self.config.train_word_vectors == "unknown":
            vectors = vectors + (ids == UNKNOWN_ID)[:, :, None] * self.unknown_vector
        if torch.is_autocast_enabled(ids.device.type):  # once here, rather than in every layer that reads them
            vectors = vectors.to(torch.get_autocast_dtype(ids.device.type))
        return self.dropout(vectors)

    def get_input_embeddings(self) -> nn.Embedding:
        return self.embeddings

    def set_input_embeddings(self, value: nn.Embedding) -> None:  # type: ignore[override]
        self.embeddings = value

    def _freeze_vectors(self) -> None:
        self.embeddings.weight.requires_grad_(self.config.train_word_vectors == "all")

    def _init_weights(self, module: nn.Module) -> None:
        if hasattr(module, "initialize"):
            module.initialize()  # type: ignore[operator]
        elif isinstance(module, nn.Linear):
            initialization.xavier_uniform_(module.weight)
            if module.bias is not None:
                initialization.zeros_(module.bias)
        elif isinstance(module, nn.Embedding):
            initialization.uniform_(module.weight, -1, 1)
        elif hasattr(module, "unknown_vector"):
            initialization.zeros_(self.unknown_vector)

    @classmethod
    def from_pretrained(cls, pretrained_model_name_or_path: Any, *args: Any, **kwargs: Any) -> Any:
        """Load as usual, but keep the word vectors frozen, and refuse to fill missing tensors with noise."""
        source = pretrained_model_name_or_path
        wants_info = kwargs.pop("output_loading_info", False)
        try:
            with cores_lent_to_workers() if is_forked() else nullcontext():  # one thread cannot wait on OpenMP
                loaded: Any = super().from_pretrained(source, *args, output_loading_info=True, **kwargs)
        except SafetensorError as error:
            raise OSError(f"{source}: model.safetensors is cut short or damaged ({error}). Copy it again.") from error
        model, info = loaded
        missing = sorted(info["missing_keys"])
        if missing == [TABLE]:
            raise OSError(f"{source} holds no word vectors. Add them with `hf-mpcn assemble {source} --glove ...`.")
        if missing:
            raise OSError(f"{source}: the weights lack {', '.join(missing)}, which this config needs.")
        model._freeze_vectors()
        return (model, info) if wants_info else model

    def push_to_hub(self, *args: Any, **kwargs: Any) -> str:
        """Upload as usual, and say that the repo cannot answer until it has the tokenizer too."""
        warnings.warn(
            "This uploads the reader without its tokenizer. Call `tokenizer.push_to_hub` too, or send both at once "
            "with `hf-mpcn publish`.",
            stacklevel=2,
        )
        return super().push_to_hub(*args, **kwargs)


def pair_layout(attention_mask: Tensor, is_passage: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """Where [CLS] is, the length of `[CLS] question [SEP]`, and that of the passage: each (batch, 1)."""
    head_length, rest = ((attention_mask & half).sum(1, keepdim=True) for half in (~is_passage, is_passage))
    return attention_mask.long().argmax(1, keepdim=True), head_length, rest - 1


def _run_of_positions(first: Tensor, length: Tensor, multiple: int) -> tuple[Tensor, Tensor]:
    """`length` positions from `first` in each row, padded with position 0 to a `multiple`, and their mask."""
    width = (length.max().clamp_min(1) + multiple - 1) // multiple * multiple
    steps = torch.arange(width, device=first.device)  # type: ignore[call-overload]
    mask = steps < length
    return (first + steps) * mask, mask


def span_loss(start_logits: Tensor, end_logits: Tensor, start_positions: Tensor, end_positions: Tensor) -> Tensor:
    """The start and the end cross-entropy, summed over the rows. A label at a masked or absent position adds 0."""
    logits = torch.cat([start_logits, end_logits])
    labels = torch.cat([start_positions.flatten(), end_positions.flatten()])
    beyond = logits.shape[1]
    labels = labels.masked_fill(labels < 0, beyond).clamp_max(beyond)
    usable = pad(logits.detach(), (0, 1), value=MASKED).gather(1, labels[:, None])[:, 0] != MASKED
    return cross_entropy(logits, labels.masked_fill(~usable, -100), reduction="sum")
