"""Shrink a finished run to a folder for git: float16 weights, config, log and card. See docs/publishing.md.

python examples/keep_reader.py runs/mpcn --output model_cards/mpcn --validation_file dev-v1.1.json
"""

import argparse
import sys
from pathlib import Path

import yaml

from hf_mpcn.hub import save_compact


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("run_folder", help="The --output_dir of run_squad.py.")
    parser.add_argument("--output", required=True, help="A new or empty folder.")
    parser.add_argument("--validation_file", required=True, help="The rows that the card's scores are measured on.")
    parser.add_argument("--notes", help="Markdown to add to the card. Its front matter adds metadata.")
    parser.add_argument("--with_vectors", action="store_true", help="Save the word vectors and the tokenizer too.")
    parser.add_argument("--backend", help="Score on this back end, not on the default: onnx-int8 for a bundled reader.")
    parser.add_argument("--config", type=Path, help="A YAML file of config values to save in place of the run's.")
    args = parser.parse_args()
    scores = save_compact(**vars(args) | {"config": args.config and yaml.safe_load(args.config.read_bytes())})
    print(f"Exact match {scores['exact_match']:.2f} and F1 {scores['f1']:.2f} on {scores['total']:,} questions.")


if __name__ == "__main__":
    try:
        main()
    except (ValueError, OSError, yaml.YAMLError) as error:
        sys.exit(f"error: {error}")
