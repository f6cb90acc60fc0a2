#!/bin/bash
# Train the bundled reader, in runs/mix-finish, on the CPU. Its card says what DATA holds.
#
# bash examples/make_bundled.sh DATA
set -eu
data=${1:?Give the folder of the training files.}
squad=$data/squad/train-v1.1.json.xz
mix=(runs/soft/train-v1.1.parquet "$data/more/squad2-unanswerable-train.jsonl.xz" runs/forms.jsonl)
mix+=("$data"/more/{nq-qed,nq-open,tydiqa,afriqa,mlqa,quoref,fairytaleqa,tweetqa,cpgqa,tatqa}-train.jsonl.xz)
train() { python examples/run_squad.py --bf16 --do_train "$@"; }

python examples/make_vectors.py
train --recipe bundled --train_file "$squad" --output_dir runs/bundled
train --recipe bundled-finish --train_file "$squad" --model_name_or_path runs/bundled --output_dir runs/finished

python examples/add_line_breaks.py runs/finished --output runs/start
python examples/generate_questions.py soften "$squad" --teacher runs/finished --output runs/soft
python examples/generate_forms.py --output runs/forms.jsonl --rows 200000
train --recipe bundled-mix --model_name_or_path runs/start --output_dir runs/mix \
    --train_file "${mix[@]}" --train_weights 1 0.7 0.17 1 1 1.5 0.7 1 0.5 1.5 1 1 1
train --recipe bundled-mix-finish --model_name_or_path runs/mix --output_dir runs/mix-finish \
    --train_file "${mix[@]}" --train_weights 1 0.8 0.12 1 1 1.5 0.7 1 0.5 1.5 1 1 1
