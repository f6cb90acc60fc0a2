"""Train the `mpcn` recipe briefly, each time with one thing changed, and score it on the held-out articles.

python -m benchmarks.ablation --train_file train-v1.1.json --glove glove.6B.100d --bf16 --num_threads 1

Every flag but --folder and --only goes on to run_squad.py. Finished runs in --folder are not repeated.
"""

import argparse
import json
import sys
from contextlib import redirect_stdout
from pathlib import Path
from statistics import mean, stdev

import torch
from safetensors.torch import load_file, save_file

from hf_mpcn import MPCNConfig, training
from hf_mpcn.hub.folders import EVAL_RESULTS, WEIGHTS, read_json
from hf_mpcn.training import checkpoints_in, parse_arguments, read_recipe

from .measure import print_table
from .pipeline_accuracy import TINYROBERTA

BUDGET = (
    "--recipe mpcn --max_train_samples 6400 --num_train_epochs 4 --per_device_train_batch_size 32 --eval_strategy no "
    "--load_best_model_at_end false --save_strategy no --disable_tqdm true"
)
SAVE_LAST_EPOCH = "--save_strategy steps --save_steps 40 --save_total_limit 5"
CONSTANT_RATE = "--lr_scheduler_type constant_with_warmup"
SEEDS = (42, 1, 2)
FIELDS = (
    *("exact_match", "soft_match", "aligned_question", "bidirectional_encoder", "learned_affinity"),
    *("skip_connections", "self_attention", "bottleneck", "locked_dropout"),
)
PAPER = ",".join(f"{field}={json.dumps(getattr(MPCNConfig, field))}" for field in read_recipe("mpcn").config)
CHANGES = {
    "The paper's architecture": f"--config_overrides {PAPER}",
    "No `dropout` or `inner_dropout`": "--config_overrides dropout=0,inner_dropout=0",
    "No `word_dropout`": "--config_overrides word_dropout=0",
    **{f"No `{field}`": f"--config_overrides {field}=false" for field in FIELDS},
    "Neither kind of match": "--config_overrides exact_match=false,soft_match=false",
    "30 perspectives, not 8": "--config_overrides num_perspectives=30",
    "AdamW at 0.003, not Muon": "--muon false --learning_rate 0.003",
    "No cropping, and 520 steps": "--cropped_share 0 --max_steps 520",
    "With a teacher": f"--teacher {TINYROBERTA}",
}


def run(folder: Path, flags: list[str]) -> tuple[float, float]:
    """Held-out F1 and loss."""
    if not (folder / EVAL_RESULTS).exists():
        with redirect_stdout(sys.stderr):
            training.main([*BUDGET.split(), *flags, "--output_dir", str(folder)])
    scores = read_json(folder / EVAL_RESULTS)
    return scores["eval_f1"], scores["eval_loss"]


def run_averaged(source: Path, flags: list[str]) -> float:
    """The F1 of the mean of a run's checkpoints, through one more step that changes nothing."""
    checkpoints = checkpoints_in(source)
    if not (scored := source.with_name(f"{source.name}-averaged")).exists():
        weights = [load_file(checkpoint / WEIGHTS) for checkpoint in checkpoints]
        means = {name: torch.stack([each[name] for each in weights]).mean(0) for name in weights[0]}
        save_file(means, checkpoints[0] / WEIGHTS, metadata={"format": "pt"})
    return run(scored, [*flags, "--model_name_or_path", str(checkpoints[0]), "--learning_rate=0", "--max_steps=1"])[0]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--folder", type=Path, default=Path("runs/ablation"))
    parser.add_argument("--glove", default="glove.6B.100d")
    parser.add_argument("--only", choices=CHANGES, help="run and print just this row")
    args, common = parser.parse_known_args()
    flags = [*common, "--glove", args.glove]  # for a new reader; a checkpoint has its vectors
    given, _ = parse_arguments([*flags, "--output_dir", str(args.folder)])
    if given.validation_file or not given.train_file:
        parser.error("Give --train_file and no --validation_file, so that the held-out articles are scored.")

    def changed(name: str) -> tuple[float, float]:
        return run(args.folder / "".join(filter(str.isalnum, name)), [*flags, *CHANGES[name].split()])

    if args.only:
        return print_table(
            "Ablation", "One row.", ["Run", "Held-out F1", "Held-out loss"], [(args.only, *changed(args.only))]
        )
    seeds = [run(args.folder / f"seed-{seed}", [*flags, *SAVE_LAST_EPOCH.split(), f"--seed={seed}"]) for seed in SEEDS]
    found: dict[str, tuple[float, ...]] = {"The recipe": tuple(map(mean, zip(*seeds, strict=True)))}
    found |= {name: changed(name) for name in CHANGES}
    constant = run(args.folder / "constant", [*flags, *SAVE_LAST_EPOCH.split(), *CONSTANT_RATE.split()])
    found["A rate that does not fall"] = constant

    f1s, losses = zip(*seeds, strict=True)
    note = (
        f"The first row is the mean of three seeds, whose F1 is {', '.join(f'{f1:.1f}' for f1 in f1s)}: a "
        f"standard deviation of {stdev(f1s):.1f}, and of {stdev(losses):.2f} in loss. The rest use the first seed."
    )
    rows = [(name, f1, f"{f1 - mean(f1s):+.1f}", loss) for name, (f1, loss) in found.items()]
    print_table("Ablation", note, ["Run", "Held-out F1", "Change", "Held-out loss"], rows)

    averages = []
    for name, folder, last in (("Falling", f"seed-{SEEDS[0]}", seeds[0]), ("Constant", "constant", constant)):
        f1 = run_averaged(args.folder / folder, common)
        averages.append((name, last[0], f1, f"{f1 - last[0]:+.1f}"))
    note = "Held-out F1 of the first seed's last weights, and of the mean of five checkpoints from its last epoch."
    print_table("Weight averaging", note, ["Rate", "Last", "Mean", "Change"], averages)


if __name__ == "__main__":
    main()
