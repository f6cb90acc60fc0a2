"""A tiny random model of any architecture that `AutoModelForQuestionAnswering` maps."""

import torch
import transformers
from transformers.models.auto.modeling_auto import MODEL_FOR_QUESTION_ANSWERING_MAPPING_NAMES

from tests.helpers.pipeline_models import VOCABULARY

ARCHITECTURES = list(MODEL_FOR_QUESTION_ANSWERING_MAPPING_NAMES)
_SIZES = {
    24: "hidden_size d_model dim n_embd emb_dim embedding_size input_embedding_size output_embedding_size "
    "intermediate_size hidden_dim d_ff d_inner ffn_dim encoder_ffn_dim decoder_ffn_dim word_embed_proj_dim "
    "feed_forward_size true_hidden_size intra_bottleneck_size moe_intermediate_size shared_expert_intermediate_size "
    "entity_vocab_size entity_emb_size pronunciation_embed_dim shape_embed_dim",
    12: "head_dim d_kv d_head attention_head_size linear_key_head_dim linear_value_head_dim",
    4: "coordinate_size shape_size rotary_dim block_size num_experts num_local_experts",
    2: "num_attention_heads num_key_value_heads n_head n_heads num_heads encoder_attention_heads "
    "decoder_attention_heads num_hidden_layers n_layer n_layers num_layers num_decoder_layers encoder_layers "
    "decoder_layers num_experts_per_tok linear_num_key_heads linear_num_value_heads type_vocab_size "
    "bos_token_id cls_token_id",
    len(VOCABULARY): "vocab_size",
    0: "pad_token_id",
    3: "sep_token_id eos_token_id",
    0.3: "initializer_range init_std",
}
_OWN = {
    "big_bird": {"num_random_blocks": 1},  # so that the longer rows take its sparse attention
    "bigbird_pegasus": {"num_random_blocks": 1},
    "funnel": {"block_sizes": [1, 1], "block_repeats": [1, 1]},
    "gpt_neo": {"attention_types": [[["global", "local"], 1]]},
    "layoutlmv3": {"visual_embed": False},
    "led": {"attention_window": 8},
    "lilt": {"channel_shrink_ratio": 2},
    "longformer": {"attention_window": 8},
    "qwen3_next": {"layer_types": ["linear_attention", "full_attention"]},
    "reformer": {"attn_layers": ["local", "lsh"], "axial_pos_embds": False, "lsh_attn_chunk_length": 8},
    "squeezebert": {f"{part}_groups": 2 for part in ("q", "k", "v", "intermediate", "output")},
    "t5": {"decoder_start_token_id": 0},
    "xmod": {"default_language": "en_XX"},
}


def tiny_model(architecture):
    known = transformers.AutoConfig.for_model(architecture).to_dict()
    fields = {name: size for size, names in _SIZES.items() for name in names.split() if name in known}
    torch.manual_seed(0)
    config = transformers.AutoConfig.for_model(architecture, **fields | _OWN.get(architecture, {}))
    return transformers.AutoModelForQuestionAnswering.from_config(config)
