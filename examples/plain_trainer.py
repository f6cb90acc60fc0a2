"""Train a reader with nothing but `from_glove`, `datasets` and a plain `Trainer`.

python examples/plain_trainer.py [ROWS.jsonl [VECTORS [OUTPUT]]]
"""

import sys
from typing import Any

from datasets import load_dataset
from transformers import Trainer, TrainingArguments

import hf_mpcn


def main(rows_file: str | None = None, vectors: str = "glove.6B.100d", output: str = "runs/plain") -> None:
    rows = load_dataset("json", data_files=rows_file) if rows_file else load_dataset("rajpurkar/squad")
    model, tokenizer = hf_mpcn.from_glove(hf_mpcn.MPCNConfig(exact_match=True), vectors)

    def label(row: dict[str, Any]) -> dict[str, Any]:
        """The row's token ids, and the positions of its answer's first and last token."""
        encoding = tokenizer(row["question"], row["context"])
        start, text = row["answers"]["answer_start"][0], row["answers"]["text"][0]
        first, last = (encoding.char_to_token(place, sequence_index=1) for place in (start, start + len(text) - 1))
        return {**encoding, "start_positions": first, "end_positions": last}

    features = rows["train"].map(label, remove_columns=rows["train"].column_names)
    features = features.filter(lambda row: None not in (row["start_positions"], row["end_positions"]))  # on a space
    arguments = TrainingArguments(
        output_dir=output,
        learning_rate=0.003,  # the default, 5e-5, is for transformers
        per_device_train_batch_size=32,
        num_train_epochs=8,
        train_sampling_strategy="group_by_length",
        save_strategy="no",
    )
    trainer = Trainer(model=model, args=arguments, train_dataset=features, processing_class=tokenizer)
    trainer.train()
    trainer.save_model()


if __name__ == "__main__":
    main(*sys.argv[1:])
