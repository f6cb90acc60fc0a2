# The default for a checkpoint of one of our readers, which brings the config.
arguments:
  num_train_epochs: 4
  min_epoch_rows: 64
  rehearsal_share: 1.0
  per_device_train_batch_size: 16
  max_batch_size: 64
  learning_rate: 0.0005
  warmup_steps: 0.02
  max_grad_norm: 5
  held_out_share: 0.15
  load_best_model_at_end: false # the held-out rows choose the blend
  max_blend: 0.75
  fit_answers: true
