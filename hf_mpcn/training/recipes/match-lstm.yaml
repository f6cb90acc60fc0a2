# Our best Match-LSTM on frozen GloVe vectors.
model_type: match_lstm
config:
  hidden_size: 80
  exact_match: true
  soft_match: true
  aligned_question: true
  bidirectional_encoder: true
  share_encoder: true
  skip_connections: true
  self_attention: true
  bottleneck: true
  dropout: 0.15
  inner_dropout: 0.15
  locked_dropout: true
  word_dropout: 0.02
  max_answer_len: 15
arguments:
  num_train_epochs: 12
  cropped_share: 0.85
  muon: true
  learning_rate: 0.005
  weight_decay: 0.08
  per_device_train_batch_size: 64
  warmup_steps: 0.02
  max_grad_norm: 5
