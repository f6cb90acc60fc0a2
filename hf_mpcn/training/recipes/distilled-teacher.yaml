# The teacher in examples/distil_reader.sh: a SQuAD 2.0 model that also learns other kinds of text and question.
arguments:
  model_name_or_path: deepset/roberta-base-squad2
  num_train_epochs: 1
  per_device_train_batch_size: 64
  per_device_eval_batch_size: 256
  learning_rate: 0.00004
  weight_decay: 0.01
  warmup_steps: 0.06
  max_answer_len: 40
