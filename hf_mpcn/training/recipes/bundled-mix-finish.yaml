# The last run in examples/make_bundled.sh. Its second epoch reads whole passages.
arguments:
  num_train_epochs: 2
  cropped_share: 0.5
  learning_rate: 0.0014
  warmup_steps: 0.02
  seed: 1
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
  no_answer_shift: -2.0
