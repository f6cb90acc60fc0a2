# The default with --model_name_or_path, whose checkpoint brings the config.
arguments:
  num_train_epochs: 4
  per_device_train_batch_size: 8  # so that a small file still gives enough steps
  learning_rate: 0.0005
  warmup_steps: 0.02
  max_grad_norm: 5
