"""Training with the stock `Trainer`. run.py tells a run from start to end, and docs/training.md is the manual."""

from .inputs.features import Features
from .inputs.splits import hold_out
from .output.record import processor_name
from .output.resuming import checkpoints_in
from .run import main, train_and_score
from .settings.arguments import RunArguments, parse_arguments
from .settings.recipe import read_recipe
from .settings.starting_model import recipe_config

__all__ = ["Features", "RunArguments", "checkpoints_in", "hold_out", "main", "parse_arguments", "processor_name",
           "read_recipe", "recipe_config", "train_and_score"]  # fmt: skip
