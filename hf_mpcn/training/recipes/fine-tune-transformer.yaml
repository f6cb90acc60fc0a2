# The default for any other extractive checkpoint.
arguments:
  num_train_epochs: 2
  min_epoch_rows: 32
  rehearsal_share: 0.5
  per_device_train_batch_size: 8
  per_device_eval_batch_size: 16
  learning_rate: 0.00003
  weight_decay: 0.01
  warmup_steps: 0.1
  save_total_limit: 1
  held_out_share: 0.15
  load_best_model_at_end: false # the held-out rows choose the blend
  max_blend: 0.75
  fit_answers: true
