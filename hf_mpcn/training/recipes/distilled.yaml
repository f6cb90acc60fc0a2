# A new reader for millions of generated rows with soft labels. examples/distil_reader.sh makes them, and runs this.
model_type: mpcn
config:
  hidden_size: 64
  num_perspectives: 8
  feed_forward_size: 512
  train_word_vectors: all
  line_breaks: true
  exact_match: true
  soft_match: true
  bidirectional_encoder: true
  learned_affinity: true
  skip_connections: true
  decoder_self_attention: true
  bottleneck: true
  dropout: 0.1
  inner_dropout: 0.03
  max_answer_len: 30
  no_answer: true
  log_odds: true
  piece_len: 192
  piece_overlap: 48
arguments:
  glove: runs/bundled-vectors.txt
  word_pieces: true
  joined_share: 0.04
  mismatched_share: 0.05
  hard_mismatches: true
  wrapped_share: 0.25
  max_empty_windows: 2
  muon: true
  learning_rate: 0.004
  weight_decay: 0.03
  per_device_train_batch_size: 768
  per_device_eval_batch_size: 512
  max_eval_samples: 6000
  load_best_model_at_end: false
  max_steps: 20000
  warmup_steps: 300
  lr_scheduler_type: warmup_stable_decay
  lr_scheduler_kwargs: {num_decay_steps: 14000, decay_type: linear}
  logging_steps: 250
  max_grad_norm: 5
