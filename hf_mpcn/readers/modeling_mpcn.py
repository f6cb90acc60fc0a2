"""Jin and Ma, "Coattention-Based Multi-Perspective Matching Network for Machine Comprehension"."""

from typing import TYPE_CHECKING

import torch
from torch import Tensor, nn

from .configuration_mpcn import MPCNConfig
from .cpu_linear import Linear
from .layers import MASKED, Alignment, attention, bilstm, feed_forward, inverse_norm, self_attend, unit_vectors
from .modeling_reader import ReaderForQuestionAnswering, Text
from .perspectives import MultiPerspectiveMatching

if TYPE_CHECKING:  # a checkpoint holds only the files that are named here
    from .configuration_reader import ReaderConfig  # noqa: F401
    from .cpu_cores import usable_cores  # noqa: F401
    from .cpu_threads import run_on_cores  # noqa: F401
    from .model_traits import is_reader  # noqa: F401
    from .pipeline_core import QuestionAnswerer  # noqa: F401
    from .pipeline_edges import whole_characters  # noqa: F401
    from .pipeline_inputs import Pair  # noqa: F401
    from .pipeline_isolation import call_isolated  # noqa: F401
    from .pipeline_layout import Layout  # noqa: F401
    from .pipeline_lookup import Lookup  # noqa: F401
    from .pipeline_spans import Prediction  # noqa: F401
    from .pipeline_tokens import check_size  # noqa: F401
    from .pipeline_windows import Window  # noqa: F401
    from .question_answering import QuestionAnsweringPipeline  # noqa: F401
    from .tokenization_glove import GloveTokenizer  # noqa: F401


def relevancy_filter(passage: Tensor, question: Tensor, question_mask: Tensor) -> Tensor:
    """Scale each passage word by its best cosine with a question word (section 3.1)."""
    products = passage @ unit_vectors(question).mT
    best = products.masked_fill(~question_mask[:, None, :], MASKED).amax(-1, keepdim=True)
    return passage * (best * inverse_norm(passage.square().sum(-1, keepdim=True)))


class MPCNForQuestionAnswering(ReaderForQuestionAnswering):
    """A reader that matches each passage word against the question from many perspectives, after coattention.

    It is called as BERT is, and gives a start and an end logit for each position: see `forward`. Its `attentions` are
    the coattention weights: (batch, passage, question), then (batch, question, passage). `from_glove` makes a new one.

    Example:
        >>> model = MPCNForQuestionAnswering.from_pretrained(hf_mpcn.BUNDLED_READER)
        >>> tokenizer = GloveTokenizer.from_pretrained(hf_mpcn.BUNDLED_READER)
        >>> inputs = tokenizer("When was it built?", "The mill was built in 1871.", return_tensors="pt")
        >>> start = model(**inputs).start_logits.argmax()
    """

    config: MPCNConfig

    def __init__(self, config: MPCNConfig) -> None:
        # The filter and the coattention compare encoder states, so equal words should begin with equal states.
        super().__init__(config, word_by_word=True)
        hidden, encoded, skip = config.hidden_size, self.encoder.output_size, config.skip_connections
        if config.learned_affinity:
            self.affinity = Alignment(config.embedding_size + encoded, 2 * hidden)
        self.context = bilstm((3 if skip else 2) * encoded, hidden, config.bottleneck)
        self.matching = MultiPerspectiveMatching(hidden, config.num_perspectives)
        if config.decoder_self_attention:
            self.queries_and_keys = Linear(2 * hidden, 2 * hidden, bias=False)
        beside_matches = 2 * hidden * (2 * skip + config.decoder_self_attention)
        self.decoder = bilstm(self.matching.output_size + beside_matches, hidden, config.bottleneck)
        self.after_context = feed_forward(2 * hidden, config.feed_forward_size)
        self.after_decoder = feed_forward(2 * hidden, config.feed_forward_size)
        self.span = nn.Linear(2 * hidden, 2, bias=False)  # a bias would cancel in the softmax
        self.post_init()

    def match(self, passage: Text, question: Text) -> tuple[Tensor, tuple[Tensor, ...]]:
        encoded_passage, encoded_question = self.inner_dropout(passage.encoded), self.inner_dropout(question.encoded)
        filtered = relevancy_filter(encoded_passage, encoded_question, question.mask)
        if self.config.learned_affinity:
            affinity = self.affinity(
                torch.cat([passage.words, encoded_passage], -1), torch.cat([question.words, encoded_question], -1)
            )
        else:
            affinity = filtered @ encoded_question.mT
        to_question, to_passage = attention(affinity, question.mask), attention(affinity.mT, passage.mask)
        passage_parts = [filtered, to_question @ encoded_question]
        question_parts = [encoded_question, to_passage @ encoded_passage]
        if self.config.skip_connections:
            passage_parts.append(encoded_passage)
            question_parts.append(encoded_question)

        passage_context = self._context(passage_parts, passage.mask)  # equations 5 and 6
        question_context = self._context(question_parts, question.mask)  # equations 3 and 4
        matches = self.matching(passage_context, question_context, question.mask)  # equation 17
        if self.config.skip_connections:
            matches += [passage_context, to_question @ question_context]
        if self.config.decoder_self_attention:
            matches.append(self_attend(passage_context, self.queries_and_keys(passage_context), passage.mask))
        states = self.decoder(matches, passage.mask)  # equation 18
        if self.config.skip_connections:
            states = states + passage_context
        return self.after_decoder(states), (to_question, to_passage)

    def point(self, states: Tensor, mask: Tensor) -> Tensor:
        return self.span(states).mT

    def _context(self, parts: list[Tensor], mask: Tensor) -> Tensor:
        return self.inner_dropout(self.after_context(self.context(parts, mask)))
