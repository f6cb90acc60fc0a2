"""A run's output folder: whether it may be written, where to resume, and what a finished run leaves in it."""

import logging
import shutil
import tempfile
import time
from pathlib import Path
from typing import Any

from transformers import Trainer, TrainingArguments

from ...hub import check_access, publish, write_card
from ...hub.folders import CARD, CONFIG, EVAL_RESULTS, RECORD, STATE, TRAIN_RESULTS, WEIGHTS, read_json, write_json
from ..settings.arguments import RunArguments
from .record import describe_validation
from .resuming import checkpoints_in, is_whole

logger = logging.getLogger(__name__)

PREDICTIONS = "eval_predictions.json"
_WRITTEN = (WEIGHTS, CONFIG, CARD, RECORD, STATE, "tokenizer.json")
_WAYS_OUT = "choose another --output_dir, or add --overwrite_output_dir."


class OutputFolder:
    def __init__(self, run: RunArguments, args: TrainingArguments) -> None:
        """Refuse, before any slow work, a folder that cannot be written or whose files would be lost."""
        self.run, self.args, self.path = run, args, Path(args.output_dir or "")
        self.repo_id = args.hub_model_id or self.path.resolve().name
        if run.publish and not args.do_train:
            raise ValueError("--do_eval alone saves no reader for --push_to_hub. Use `hf-mpcn publish`.")
        if run.publish:
            check_access(self.repo_id, args.hub_token)
        try:
            self.path.mkdir(parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=self.path).close()
        except OSError as error:
            raise OSError(f"--output_dir {self.path} cannot be written: {error.strerror}.") from None
        earlier = read_json(self.path / RECORD)
        self.record = earlier if "identity" in earlier else {}  # until `start`, an earlier run's
        if not run.overwrite_output_dir and (held := self._at_risk()):
            raise FileExistsError(f"{self.path} holds {held}. To go on, {_WAYS_OUT}")

    def start(self, record: dict[str, Any]) -> str | None:
        """The checkpoint to resume from: the one asked for, or the last whole one that this same run left."""
        asked, found = self.args.resume_from_checkpoint, checkpoints_in(self.path)
        if asked and asked.lower() != "true":
            whole, found = list(filter(is_whole, [Path(asked)])), []
        else:
            whole = self._own(list(filter(is_whole, found)), record)
        if asked and not whole:
            raise ValueError(f"--resume_from_checkpoint {asked}: there is no whole checkpoint to resume from.")
        self.record = record | {"resumed": bool(whole)}
        self._wait()
        if self.args.should_save:
            for checkpoint in set(found) - set(whole):
                shutil.rmtree(checkpoint)
            (self.path / TRAIN_RESULTS).unlink(missing_ok=True)
            self._write({RECORD: self.record})
        self._wait()
        if whole:
            logger.info("Resuming from %s.", whole[-1])
        return str(whole[-1]) if whole else None

    def finish(
        self, trainer: Trainer, training: dict[str, float], scores: dict[str, float], predictions: dict[str, str]
    ) -> None:
        """Save the reader and the results. `train_results.json` comes last, and marks the run as finished."""
        if not self.args.should_save:
            return
        files: dict[str, Any] = {PREDICTIONS: predictions, EVAL_RESULTS: scores} if scores else {}
        if training:
            usage = {"train_samples": self.record["rows"]["train"], "cpu_seconds": round(time.process_time(), 1)}
            results = training | usage | {"epoch": trainer.state.epoch}
            if not results["train_loss"]:  # a run that resumed after its last step measured none
                del results["train_loss"]
            files |= {RECORD: self.record, TRAIN_RESULTS: results}
            for name in (PREDICTIONS, EVAL_RESULTS):  # an earlier reader's
                (self.path / name).unlink(missing_ok=True)
        elif self.record:
            self.record["rows"]["validation"] = len(predictions)
            files[RECORD] = self.record | describe_validation(self.run)
        self._write(files, trainer if training else None)
        if self.run.publish:
            private, token = self.args.hub_private_repo is not False, self.args.hub_token
            url = publish(self.path, self.repo_id, private, token=token, revision=self.args.hub_revision)
            logger.info("Published at %s", url)

    def _at_risk(self) -> str | None:
        """What this run would replace that nobody asked it to."""
        names = {file.name for file in self.path.iterdir()}
        if not self.args.do_train:
            return "earlier scores" if EVAL_RESULTS in names else None
        checkpoints, resumes = checkpoints_in(self.path), self.args.resume_from_checkpoint
        if self.record:
            finished = TRAIN_RESULTS in names or (WEIGHTS in names and not checkpoints)
            return "a finished run" if finished and not resumes else None
        foreign = [name for name in names if name in _WRITTEN or name.endswith(".py")]
        if not any(self.path.glob("checkpoint-*/modeling_reader.py")):
            foreign += [checkpoint.name for checkpoint in checkpoints]
        return f"{min(foreign)}, which no run of this script left there" if foreign else None

    def _own(self, checkpoints: list[Path], record: dict[str, Any]) -> list[Path]:
        """The checkpoints, if the run in `record` continues them, or none, if it may replace them."""
        earlier = self.record.get("identity", record["identity"])
        changed = [name for name, value in record["identity"].items() if earlier.get(name) != value]
        if self.run.overwrite_output_dir and not self.args.resume_from_checkpoint:
            repeated = self.record.get("flags") == record["flags"] and not (self.path / TRAIN_RESULTS).exists()
            return checkpoints if repeated and not changed else []
        if checkpoints and changed:
            raise FileExistsError(f"{self.path} holds a run with another {changed[0]}. Repeat its flags, {_WAYS_OUT}")
        return checkpoints

    def _write(self, files: dict[str, Any], trainer: Trainer | None = None) -> None:
        """Write everything aside first, so that each file appears whole or not at all."""
        with tempfile.TemporaryDirectory(dir=self.path, prefix=".saving-") as folder:
            staged = Path(folder)
            for name, content in files.items():
                write_json(staged / name, content)
            if trainer:  # not `save_model`, which adds a pickle
                trainer.model.save_pretrained(staged)  # type: ignore[union-attr, operator]
                trainer.processing_class.save_pretrained(staged)  # type: ignore[union-attr]
                trainer.state.save_to_json(str(staged / STATE))
                write_card(staged)
            for file in sorted(staged.iterdir(), key=lambda file: file.name == TRAIN_RESULTS):
                file.replace(self.path / file.name)

    def _wait(self) -> None:
        self.args.distributed_state.wait_for_everyone()  # type: ignore[union-attr]
