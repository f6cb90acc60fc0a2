# The second run in examples/make_bundled.sh. Give the `bundled` run as --model_name_or_path.
arguments:
  mismatched_share: 0.6
  hard_mismatches: true
  max_empty_windows: null
  no_answer_shift: -2.0
  teacher: deepset/tinyroberta-squad2
  max_steps: 1000
  muon: true
  learning_rate: 0.001
  weight_decay: 0.08
  per_device_train_batch_size: 96
  warmup_steps: 0.02
  max_grad_norm: 5
