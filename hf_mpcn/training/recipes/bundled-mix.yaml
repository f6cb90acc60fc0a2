# The third run in examples/make_bundled.sh, on many kinds of text. Its rate falls by half.
config:
  train_word_vectors: all
  dropout: 0.1
  inner_dropout: 0.05
  word_dropout: 0.0
  max_answer_len: 30
arguments:
  num_train_epochs: 3
  cropped_share: 1.0
  learning_rate: 0.003
  warmup_steps: 0.04
  lr_scheduler_type: polynomial
  lr_scheduler_kwargs: {lr_end: 0.00153}
  joined_share: 0.03
  mismatched_share: 0.15
  hard_mismatches: true
  wrapped_share: 0.2
  max_empty_windows: 2
  crop_len: 80
  muon: true
  weight_decay: 0.05
  per_device_train_batch_size: 128
  max_grad_norm: 5
  max_eval_samples: 3000
  load_best_model_at_end: false
