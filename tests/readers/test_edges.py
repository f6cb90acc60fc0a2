"""Answer edges. SQuAD's metric ignores punctuation, so only these tests can see a lost sign or a cut address."""

import unicodedata
from functools import cache

import pytest
import torch
import transformers
from hypothesis import given, settings
from hypothesis import strategies as st
from tokenizers import Tokenizer, models, pre_tokenizers, processors

import hf_mpcn
from tests.helpers.pipeline_models import Scripted, bert_tokenizer, reader_config, roberta_tokenizer, scripted

NAMES = st.from_regex(r"[a-z]{2,6}", fullmatch=True)
NUMBERS = st.from_regex(r"[1-9][0-9]{0,2}(,[0-9]{3})?(\.[0-9]{1,2})?|\.[0-9]{1,2}", fullmatch=True)
FORMS = [
    *("{n}", "-{n}", "−{n}", "+{n}", "-{n}%", "-${n}", "€{n}", "{n}°C", "1e-{d}", "{d}:30", "{d}/16", "2026-03-{d}"),
    *("{a}-{b}@{c}.org", "{a}.{b}+x@{c}.co.uk", "https://{a}.org/{b}?q={d}&{c}=1", "{a}.io:80{d}/{b}", "10.0.{d}.1/24"),
    *("{a}.{b}", ".{a}", "/{a}/{b}.{c}", "~/.{a}/{b}", "../{a}/{b}", "C:\\{a}\\{b}.txt", "{a}/{b}.py", "__{a}__.py"),
    *("v1.{d}.0-rc.1", "3.{d}.7+{a}", "BP-209{d}", "INV/{d}/001", "555-01{d}", "--{a}-{b}", "{a}_{b}", "{a}::{b}"),
    *("non-{a}", "O'Neil{a}", "C++", "AT&T", "Andre\u0301", "Zoe\u0308{a}", "00:1A:2B:3C:4D:{d}"),
    *("s3://{a}/{b}.csv", "HTTPS://{a}.org", "{a}.org/{b}?q={d}&{c}=1", "2001:db8::{d}", "2.{d}-beta", "\u2011{n}"),
    *("AB+", "{d}+", "{a}\u200c{b}"),
]
VALUES = st.builds(str.format, st.sampled_from(FORMS), n=NUMBERS, d=st.integers(10, 28), a=NAMES, b=NAMES, c=NAMES)
SENTENCES = [
    "It is {}.",
    "It is {}, they say.",
    "Mia saw it ({}).",
    'Type "{}" here',
    "- {}\n- red",
    "Field: {}\n",
    "{}?",
]


def fused_tokenizer():
    """Like SentencePiece, it has no words but those between spaces, and fuses punctuation into tokens."""
    fused = ["▁(19", "02)", "02).", "-12", "s,", '".', "▁Ida", "北京"]
    single = [chr(code) for code in range(33, 127)] + list("▁我住在，他上海。")
    backend = Tokenizer(models.Unigram([(token, -1.0) for token in ["<unk>", "<s>", *fused, *single]], unk_id=0))
    backend.pre_tokenizer = pre_tokenizers.Metaspace()
    backend.post_processor = processors.TemplateProcessing("<s> $A", "<s> $A <s> $B", [("<s>", 1)])
    return transformers.PreTrainedTokenizerFast(tokenizer_object=backend, cls_token="<s>", unk_token="<unk>")


def letter_cutting_tokenizer():
    """Its offsets start one letter into each word, as RobBERT's do."""
    backend = Tokenizer.from_str(roberta_tokenizer().backend_tokenizer.to_str())
    backend.pre_tokenizer = pre_tokenizers.Sequence([pre_tokenizers.Whitespace(), pre_tokenizers.ByteLevel()])
    backend.post_processor = processors.RobertaProcessing(("</s>", 2), ("<s>", 0), trim_offsets=True)
    return transformers.PreTrainedTokenizerFast(tokenizer_object=backend, cls_token="<s>")


TOKENIZERS = {
    "word pieces": bert_tokenizer,
    "bytes": roberta_tokenizer,
    "fused": fused_tokenizer,
    "glove": lambda: hf_mpcn.GloveTokenizer.from_words(["it"]),
    "letter cutting": letter_cutting_tokenizer,
}


@cache
def pipeline_of(kind):
    model = Scripted(None, transformers.PretrainedConfig())
    return hf_mpcn.QuestionAnsweringPipeline(model, TOKENIZERS[kind](), device="cpu", max_answer_len=99)


def answer_at(kind, context, start, end, **keywords):
    """The answer of a model that points at the tokens of characters `start` and `end - 1`."""
    pipe = pipeline_of(kind)
    [example] = pipe.preprocess([("who", context)])
    [window], logits = example.windows, torch.zeros(2, 999)
    logits[0, window.position + example.offsets[:, 1].searchsorted(start, "right")] = 30
    logits[1, window.position + example.offsets[:, 0].searchsorted(end) - 1] = 30
    pipe.model.forward = lambda input_ids, **_: tuple(logits[:, None, : input_ids.shape[1]])
    return pipe("who", context, **keywords)["answer"]


@pytest.mark.parametrize("kind", ["word pieces", "bytes", "fused", "glove"])
@settings(max_examples=150)
@given(VALUES, st.sampled_from(SENTENCES), st.data())
def test_a_planted_value_comes_back_whole_and_alone(kind, value, sentence, data):
    letters = [place for place, character in enumerate(value) if character.isalnum()]
    first, last = sorted(sentence.index("{}") + data.draw(st.sampled_from(letters)) for _ in range(2))
    assert answer_at(kind, sentence.format(value), first, last + 1) == value


@pytest.mark.parametrize("kind", ["word pieces", "bytes"])
@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("It was 10-<12 °C>.", "12 °C"),
        ("It was 10<-12 °C>.", "12 °C"),
        ("It was <10>–12 °C.", "10"),
        ("It rose 5%-<7>%.", "7%"),
        ("From $5-$<10>.", "$10"),
        ("Open 09:00-<17>:00.", "17:00"),
        ("Buy:\n- <12> eggs", "12"),
        ("Buy:\n<- 12> eggs", "12"),
        ("It is late—<12> hours.", "12"),
        ("It ended. <5> left.", "5"),
        ("Wait...<5> left.", "5"),
        ("It was <1871>.Then it fell.", "1871"),
        ("A <24>-yard kick.", "24"),
        ("A <two>-year term.", "two"),
        ("About <two>-thirds.", "two-thirds"),
        ("It is <Ada>'s lamp.", "Ada"),
        ("Total:<300>", "300"),
        ("It is <5>+$3.", "5"),
        ("気温は-<12 °C>", "-12 °C"),
        ("In the <U>.S. alone", "U.S."),
        ("It was 12 <°>C.", "°C"),
        ("A <1>\u202f200 ton ship", "1\u202f200"),
    ],
)
def test_what_is_no_part_of_a_value_is_not_glued_on(kind, marked, expected):
    context = marked.replace("<", "").replace(">", "")
    assert answer_at(kind, context, marked.index("<"), marked.index(">") - 1) == expected


@pytest.mark.parametrize(
    ("kind", "wanted"),
    [
        *(("fused", wanted) for wanted in ("Ida Voss", "1902", "Kell (1902)", "北京", '"Bo"', "12")),
        *(("letter cutting", wanted) for wanted in ("Ida Voss", "1902")),
    ],
)
def test_a_tokenizers_own_idea_of_a_word_does_not_show(kind, wanted):
    context = 'It was Ida Voss, of Kell (1902). They said "Bo". 我住在北京，他住在上海。 It is 10-12 days.'
    assert answer_at(kind, context, context.index(wanted), context.index(wanted) + len(wanted)) == wanted


def test_without_alignment_the_span_is_the_models_own():
    assert answer_at("word pieces", "It is -12.5 now", 7, 9, align_to_words=False) == "12"
    assert answer_at("letter cutting", "It was Ida.", 7, 10, align_to_words=False) == "Ida"
    assert answer_at("word pieces", "Andre\u0301 left", 0, 5, align_to_words=False) == "Andre\u0301"


def test_an_endless_word_is_widened_only_so_far():
    answer = scripted({"Tom": 30}, max_seq_len=4000)("who", "a/" * 3000 + "Tom" + "/a" * 3000)["answer"]
    assert "Tom" in answer and 2000 < len(answer) < 4000


def test_text_reads_the_same_in_either_normal_form(reader):
    model, _ = reader
    tokenizer = hf_mpcn.GloveTokenizer.from_words(["andré", "met", "zoë", "who", "?"])
    tokenizer.backend_tokenizer.normalizer = None  # as a checkpoint may have it
    model.config.vocab_fingerprint = None
    pipe = hf_mpcn.QuestionAnsweringPipeline(model, tokenizer)
    composed, decomposed = (
        pipe(*(unicodedata.normalize(form, text) for text in ("who met zoë?", "andré met zoë")), top_k=6)
        for form in ("NFC", "NFD")
    )
    assert [answer["score"] for answer in decomposed] == [answer["score"] for answer in composed]
    assert [unicodedata.normalize("NFC", answer["answer"]) for answer in decomposed] == [
        answer["answer"] for answer in composed
    ]


@pytest.mark.parametrize(
    ("gap", "crossed"), [("\n\n", False), ("\r\n \r\n", False), ("\r\r", False), ("\n", True), ("\r\n", True)]
)
def test_our_readers_stop_at_a_blank_line_but_cross_a_wrapped_one(gap, crossed):
    context = f"Mia Tom{gap}red blue"
    answers = scripted({}, reader_config())("who", context, top_k=99)
    assert any(gap in answer["answer"] for answer in answers) == crossed
    assert len(scripted({}, reader_config())("who", context, top_k=99, align_to_words=False)) == 10
    assert len(scripted({}, reader_config(answers_span_paragraphs=True))("who", context, top_k=99)) == 10
    assert len(scripted({})("who", context, top_k=99)) == 10


@pytest.mark.parametrize(
    ("question", "context", "expected"),
    [
        ("What was the low?", "The low was -12 °C.", "-12 °C"),
        ("What is the dose?", "The dose is .5 mg.", ".5 mg"),
        ("Who was the keeper?", "The keeper was Ada Moreno\n\nFerry Times", "Ada Moreno"),
    ],
)
def test_the_bundled_reader(question, context, expected):
    assert transformers.pipeline("question-answering")(question, context)["answer"] == expected
