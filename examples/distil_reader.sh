#!/bin/bash
# Train a new reader, in runs/distilled, on generated questions. It is sized for a large GPU: see docs/generating.md.
#
# bash examples/distil_reader.sh DATA
set -eu
data=${1:?Give the folder of the training files.}
squad=$data/squad/train-v1.1.json.xz
unanswerable=("$data"/more/{squad2,clapnq}-unanswerable-train.jsonl.xz)
names=(nq-qed nq-open tydiqa afriqa mlqa quoref fairytaleqa tweetqa cpgqa tatqa)
sets=() rows=(--rows "$squad") softened=(runs/soft/train-v1.1.parquet)
for name in "${names[@]}"; do
    sets+=("$data/more/$name-train.jsonl.xz")
    rows+=(--rows "${sets[-1]}")
    softened+=("runs/soft/$name-train.parquet")
done
generate() { python examples/generate_questions.py "$@" --device cuda; }
write() { generate write --generator runs/generator --shard-passages 1000 --workers 3 "$@"; }
export TORCH_CUDNN_SDPA_DEPRIORITIZED=1 # cuDNN's attention plans anew for each shape, and most batches have their own

python examples/make_vectors.py
python examples/generate_forms.py --output runs/forms.jsonl --rows 350000
python examples/generate_forms.py --output runs/forms-teacher.jsonl --rows 16000 --seed 1
python examples/generate_forms.py --output runs/forms-pages.jsonl --rows 80000 --seed 2

generate tune "$squad" "${unanswerable[@]}" "${sets[@]}" --output runs/generator --epochs 1.6
python examples/run_squad.py --recipe distilled-teacher --bf16 --do_train --output_dir runs/teacher \
    --train_file "$squad" "${unanswerable[@]}" runs/forms-teacher.jsonl "${sets[@]}" \
    --train_weights 0.25 0.25 2 1 2 2 2 1 1 1 2 2 1 2

write --output runs/sets "${rows[@]}" --per-passage 18
write --output runs/prose "$data/more/prose" --per-passage 11
write --output runs/pages --rows runs/forms-pages.jsonl --per-passage 8
for run in sets prose pages; do
    generate label --output runs/$run --teacher runs/teacher --workers 7
    mv runs/$run/train.parquet runs/$run.parquet
done
generate soften "$squad" "${sets[@]}" --output runs/soft --teacher runs/teacher

python examples/run_squad.py --recipe distilled --bf16 --tf32 true --do_train --output_dir runs/distilled \
    --dataloader_num_workers 8 --dataloader_persistent_workers \
    --train_file "${softened[@]}" "${unanswerable[@]}" runs/forms.jsonl runs/{sets,prose,pages}.parquet \
    --train_weights 2 3 3 3 1.5 2 1 3 3 1 2 2 2 0.7 1 1 1
