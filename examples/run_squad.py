"""Train a reader with the stock Trainer, and score it. docs/training.md explains the flags.

accelerate launch examples/run_squad.py --output_dir runs/mpcn

The run itself is hf_mpcn/training/run.py. For one without our help, see plain_trainer.py.
"""

from hf_mpcn.training import main

if __name__ == "__main__":
    main()
