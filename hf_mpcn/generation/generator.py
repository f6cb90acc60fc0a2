"""An instruction-tuned encoder-decoder that finishes questions, in int8 on CTranslate2."""

from collections.abc import Sequence
from tempfile import TemporaryDirectory

from ..extras import require_extra

PROMPT = "Generate a question about this: {}"
CLICHE = "the name"  # FLAN-T5's way to ask about something that the text does not mention
MAX_PROMPT_TOKENS, MAX_QUESTION_TOKENS = 160, 32
BATCH_TOKENS = 2048


class Generator:
    """Decodes greedily, so a resumed run writes what an unbroken one would. Variety comes from the openings."""

    def __init__(self, name: str, threads: int) -> None:
        require_extra("generate", "ctranslate2")
        import ctranslate2
        from transformers import AutoTokenizer

        self.tokenizer = AutoTokenizer.from_pretrained(name)
        with TemporaryDirectory() as folder:  # converting takes seconds, and a cache could go stale
            ctranslate2.converters.TransformersConverter(name).convert(folder, quantization="int8", force=True)
            self.model = ctranslate2.Translator(folder, compute_type="int8", inter_threads=threads, intra_threads=1)

    def __call__(self, excerpts: Sequence[str], openings: Sequence[str]) -> list[tuple[str, float]]:
        """A question on each excerpt that starts with its opening, and the mean log probability of the rest of it."""
        tokenizer = self.tokenizer
        prompts = tokenizer([PROMPT.format(text) for text in excerpts], truncation=True, max_length=MAX_PROMPT_TOKENS)
        prefixes = [tokenizer.tokenize(opening) for opening in openings]
        results = self.model.translate_batch(
            [tokenizer.convert_ids_to_tokens(ids) for ids in prompts["input_ids"]],
            target_prefix=prefixes,
            max_batch_size=BATCH_TOKENS,
            batch_type="tokens",
            beam_size=1,
            max_decoding_length=MAX_QUESTION_TOKENS,
            no_repeat_ngram_size=4,
            suppress_sequences=[tokenizer.tokenize(CLICHE)],
            disable_unk=True,
            length_penalty=0,  # so that a score is a sum, to which a forced token adds nothing
            return_scores=True,
        )
        written = []
        for result, prefix in zip(results, prefixes, strict=True):
            [tokens], [score] = result.hypotheses, result.scores
            written.append((tokenizer.convert_tokens_to_string(tokens), score / max(len(tokens) - len(prefix), 1)))
        return written
