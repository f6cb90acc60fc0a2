# Haigh, van de Graaf and Rachleff, section 3.4, with dropout and clipping. They give no norm to clip at.
model_type: match_lstm
config:
  dropout: 0.3
arguments:
  num_train_epochs: 10
  learning_rate: 0.001
  lr_scheduler_type: constant
  max_grad_norm: 5
  max_train_passage_len: 250
  max_train_question_len: 20
  cut_long_questions: true
