# Jin and Ma, section 4.1. They give no batch size or epoch count: after 8 epochs the rate has died away.
model_type: mpcn
arguments:
  num_train_epochs: 8
  learning_rate: 0.01
  lr_scheduler_type: constant
  epoch_decay: 0.618034
  max_grad_norm: 0
  max_train_passage_len: 300
  max_train_question_len: 30
