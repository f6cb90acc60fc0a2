# The first of the four runs in examples/make_bundled.sh, on SQuAD. examples/make_vectors.py writes its vectors.
model_type: mpcn
config:
  hidden_size: 64
  num_perspectives: 8
  exact_match: true
  soft_match: true
  aligned_question: true
  bidirectional_encoder: true
  learned_affinity: true
  skip_connections: true
  self_attention: true
  bottleneck: true
  dropout: 0.15
  inner_dropout: 0.15
  locked_dropout: true
  word_dropout: 0.03
  max_answer_len: 20
  no_answer: true
  log_odds: true
  piece_len: 192
  piece_overlap: 48
arguments:
  glove: runs/bundled-vectors.txt
  word_pieces: true
  joined_share: 0.05
  mismatched_share: 0.15
  max_empty_windows: null
  teacher: deepset/tinyroberta-squad2
  num_train_epochs: 16
  cropped_share: 0.875
  muon: true
  learning_rate: 0.005
  weight_decay: 0.08
  per_device_train_batch_size: 96
  warmup_steps: 0.02
  max_grad_norm: 5
