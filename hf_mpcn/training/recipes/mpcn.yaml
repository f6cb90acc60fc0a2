# Our best MPCN on frozen GloVe vectors.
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
  word_dropout: 0.02
  max_answer_len: 15
arguments:
  num_train_epochs: 8
  cropped_share: 0.75
  muon: true
  learning_rate: 0.005
  weight_decay: 0.08
  per_device_train_batch_size: 64
  warmup_steps: 0.02
  max_grad_norm: 5
