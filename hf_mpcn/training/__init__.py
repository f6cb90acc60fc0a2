"""Building blocks for training a reader with the stock `Trainer`. examples/run_squad.py puts them together."""

from ..readers.cpu_threads import cores_lent_to_workers
from .arguments import RunArguments, parse_arguments
from .augmentation import augment
from .callbacks import RunKeeper
from .cores import leave_process_group, use_cores
from .cropping import CroppedFeatures
from .distillation import Distillation
from .evaluation import Evaluation
from .features import Features
from .optimization import set_optimizer
from .output import OutputFolder
from .readers import recipe_config, shift_no_answer, starting_reader
from .recipe import read_recipe
from .record import processor_name
from .resuming import checkpoints_in
from .sharing import parallelize_batches
from .splits import Splits, hold_out, load_splits
from .teacher import teacher_labels

__all__ = [
    "CroppedFeatures",
    "Distillation",
    "Evaluation",
    "Features",
    "OutputFolder",
    "RunArguments",
    "RunKeeper",
    "Splits",
    "augment",
    "checkpoints_in",
    "cores_lent_to_workers",
    "hold_out",
    "leave_process_group",
    "load_splits",
    "parallelize_batches",
    "parse_arguments",
    "processor_name",
    "read_recipe",
    "recipe_config",
    "set_optimizer",
    "shift_no_answer",
    "starting_reader",
    "teacher_labels",
    "use_cores",
]
