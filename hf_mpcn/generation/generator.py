"""An encoder-decoder that writes questions, or finishes them."""

import inspect
from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor
from transformers import DynamicCache, EncoderDecoderCache

from ..loading import load_generator
from ..readers.pipeline_windows import batches_by_length

MAX_PROMPT_TOKENS, MAX_QUESTION_TOKENS = 176, 32
CPU_BATCH_TOKENS, ACCELERATOR_BATCH_TOKENS = 8192, 200_000
TOP_K, TEMPERATURE = 20, 0.85
# The mean log probability below which a question is seldom sense. A sampled one is less likely than a greedy one.
MIN_GREEDY_LIKELIHOOD, MIN_SAMPLED_LIKELIHOOD = -1.2, -2.0
PRUNE_EVERY = 4  # steps; dropping the finished rows copies the cache


def styles_of(config: Any) -> dict[str, int]:
    """The kinds of question that `tune_generator` taught a model, each with its count of rows."""
    return getattr(config, "question_styles", {})


class Generator:
    """A tuned generator samples its words. Any other takes the likeliest, since its samples are mostly nonsense."""

    def __init__(self, name: str, device: str) -> None:
        dtype = torch.float32 if device == "cpu" else torch.bfloat16
        model, self.tokenizer = load_generator(name, dtype=dtype)
        self.model = model.to(device)
        self.styles = styles_of(self.model.config)

    def __call__(self, prompts: Sequence[str], openings: Sequence[str], seed: int) -> list[str | None]:
        """A question for each prompt that starts with its opening, or None where it is unlikely or does not end."""
        tokenizer, device = self.tokenizer, self.model.device
        inputs = tokenizer(list(prompts), truncation=True, max_length=MAX_PROMPT_TOKENS)["input_ids"]
        prefixes = {opening: tokenizer.encode(opening, add_special_tokens=False) for opening in set(openings)}
        rng = torch.Generator(device).manual_seed(seed)
        budget = CPU_BATCH_TOKENS if device.type == "cpu" else ACCELERATOR_BATCH_TOKENS
        least = MIN_SAMPLED_LIKELIHOOD if self.styles else MIN_GREEDY_LIKELIHOOD
        questions: list[str | None] = [None] * len(prompts)
        for batch in batches_by_length(list(map(len, inputs)), budget):
            ids = _padded([inputs[row] for row in batch], len(inputs[batch[0]]))
            forced = _padded([prefixes[openings[row]] for row in batch], MAX_QUESTION_TOKENS)
            tokens, likelihoods = self._decode(ids.to(device), forced.to(device), rng)
            texts = tokenizer.backend_tokenizer.decode_batch(tokens.tolist())
            for row, text, likelihood in zip(batch, texts, likelihoods.tolist(), strict=True):
                questions[row] = text.strip() if likelihood >= least else None
        return questions

    @torch.inference_mode()
    def _decode(self, ids: Tensor, forced: Tensor, rng: torch.Generator) -> tuple[Tensor, Tensor]:
        """Each row's tokens, and the mean log probability of those not forced: -inf if it never ends. Padding is -1.

        `generate` cannot force prefixes of different lengths, and goes on with every row until the last one ends.
        """
        model, end, pad = self.model, self.tokenizer.eos_token_id, self.tokenizer.pad_token_id
        mask = ids >= 0
        encoded = model.get_encoder()(ids.where(mask, pad), attention_mask=mask).last_hidden_state
        tokens, totals = torch.full_like(forced, pad), torch.zeros(len(ids), device=ids.device)
        rows, going = torch.arange(len(ids), device=ids.device), torch.ones_like(totals, dtype=torch.bool)
        last = torch.full_like(rows, model.config.decoder_start_token_id)
        cache = EncoderDecoderCache(DynamicCache(), DynamicCache())
        caching = {"cache" if "cache" in inspect.signature(model.forward).parameters else "past_key_values": cache}
        for step in range(MAX_QUESTION_TOKENS):
            output = model(encoder_outputs=(encoded,), attention_mask=mask, decoder_input_ids=last[:, None], **caching)
            chosen, score = self._choose(output.logits[:, 0], rng)
            is_free = forced[rows, step] < 0
            last = chosen.where(is_free, forced[rows, step]).where(going, pad)
            tokens[rows, step] = last
            totals[rows] += score * (is_free & going)
            going &= last != end
            if step % PRUNE_EVERY == PRUNE_EVERY - 1 and len(kept := going.nonzero()[:, 0]) < 0.8 * len(rows):
                if not len(kept):
                    break
                rows, going, last, encoded, mask = (each[kept] for each in (rows, going, last, encoded, mask))
                cache.batch_select_indices(kept)
        free = ((tokens != pad) & (forced < 0)).sum(1).clamp_min(1)
        return tokens, (totals / free).where((tokens == end).any(1), -torch.inf)

    def _choose(self, logits: Tensor, rng: torch.Generator) -> tuple[Tensor, Tensor]:
        """Each row's next token, and its log probability."""
        logits[:, self.tokenizer.unk_token_id] = -torch.inf
        scores, candidates = logits.log_softmax(-1).topk(TOP_K if self.styles else 1)
        picks = torch.multinomial((scores.float() / TEMPERATURE).softmax(-1), 1, generator=rng)
        return candidates.gather(1, picks)[:, 0], scores.gather(1, picks)[:, 0].float()


def _padded(rows: Sequence[list[int]], width: int) -> Tensor:
    return torch.tensor([row + [-1] * (width - len(row)) for row in rows])
