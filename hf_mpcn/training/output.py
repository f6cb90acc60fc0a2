"""A run's output folder: whether it may be written, where to resume, and what a finished run leaves in it."""

import hashlib
import json
import logging
import shutil
import tempfile
import time
import zipfile
from pathlib import Path
from typing import Any

from safetensors import SafetensorError, safe_open
from transformers import Trainer, TrainingArguments

from ..configuration_reader import ReaderConfig
from ..hub import check_access, publish, write_card
from ..hub.folders import EVAL_RESULTS, RECORD, STATE, TRAIN_RESULTS, WEIGHTS
from .arguments import RunArguments
from .record import describe_run
from .splits import Splits

logger = logging.getLogger(__name__)

PREDICTIONS = "eval_predictions.json"


class OutputFolder:
    def __init__(self, run: RunArguments, args: TrainingArguments) -> None:
        """Refuse, before any slow work, a folder that cannot be written or that holds a finished run."""
        self.run, self.args, self.path = run, args, Path(args.output_dir or "")
        self.record: dict[str, Any] = {}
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
        if args.do_train:
            finished = self._has(TRAIN_RESULTS) or (self._has(WEIGHTS) and not self._checkpoints())
        else:
            finished = self._has(EVAL_RESULTS)
        if finished and not (run.overwrite_output_dir or args.resume_from_checkpoint):
            raise FileExistsError(
                f"{self.path} holds a finished run. Choose another --output_dir, or add --overwrite_output_dir."
            )

    def start(self, config: ReaderConfig, splits: Splits) -> str | None:
        """The checkpoint to resume from: the one asked for, or the last whole one that this same run left."""
        self.record = describe_run(self.run, self.args, splits) | {"identity": _identity(config, splits)}
        asked = self.args.resume_from_checkpoint
        if asked and asked.lower() != "true":
            if not _is_whole(Path(asked)):
                raise ValueError(f"--resume_from_checkpoint {asked}: not a whole checkpoint.")
            whole, stale = [Path(asked)], []
        else:
            restart = self.run.overwrite_output_dir and not asked
            whole = [] if restart else list(filter(_is_whole, self._checkpoints()))
            stale = [checkpoint for checkpoint in self._checkpoints() if checkpoint not in whole]
            earlier = json.loads((self.path / RECORD).read_bytes()) if whole and self._has(RECORD) else self.record
            if earlier.get("identity") != self.record["identity"]:
                raise FileExistsError(
                    f"{self.path} holds an unfinished run with another reader or other rows. Repeat its flags to "
                    "resume it, choose another --output_dir, or add --overwrite_output_dir."
                )
        caps = {"max_words": self.run.max_words, "max_eval_samples": self.run.max_eval_samples}
        self.record |= caps | {"resumed": bool(whole)}
        self._wait()
        if self.args.should_save:
            for checkpoint in stale:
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
            files |= {RECORD: self.record, TRAIN_RESULTS: training | usage | {"epoch": trainer.state.epoch}}
            for name in (PREDICTIONS, EVAL_RESULTS):  # an earlier reader's
                (self.path / name).unlink(missing_ok=True)
        self._write(files, trainer if training else None)
        if self.run.publish:
            private, token = self.args.hub_private_repo is not False, self.args.hub_token
            url = publish(self.path, self.repo_id, private, token=token, revision=self.args.hub_revision)
            logger.info("Published at %s", url)

    def _write(self, files: dict[str, Any], trainer: Trainer | None = None) -> None:
        """Write everything aside first, so that each file appears whole or not at all."""
        with tempfile.TemporaryDirectory(dir=self.path, prefix=".saving-") as folder:
            staged = Path(folder)
            if trainer:  # not `save_model`, which adds a pickle
                trainer.model.save_pretrained(staged)  # type: ignore[union-attr, operator]
                trainer.processing_class.save_pretrained(staged)  # type: ignore[union-attr]
                trainer.state.save_to_json(str(staged / STATE))
            for name, content in files.items():
                (staged / name).write_text(json.dumps(content, indent=2) + "\n")
            if trainer:
                write_card(staged)
            for file in sorted(staged.iterdir(), key=lambda file: file.name == TRAIN_RESULTS):
                file.replace(self.path / file.name)

    def _has(self, name: str) -> bool:
        return (self.path / name).exists()

    def _checkpoints(self) -> list[Path]:
        found = [path for path in self.path.glob("checkpoint-*") if path.name.removeprefix("checkpoint-").isdigit()]
        return sorted(found, key=lambda path: int(path.name.removeprefix("checkpoint-")))

    def _wait(self) -> None:
        self.args.distributed_state.wait_for_everyone()  # type: ignore[union-attr]


def _is_whole(checkpoint: Path) -> bool:
    """The Trainer writes its state last. The other checks catch a disk that filled up or lost power."""
    try:
        json.loads((checkpoint / STATE).read_bytes())
        safe_open(checkpoint / WEIGHTS, "pt")
    except (OSError, ValueError, SafetensorError):
        return False
    return all(map(zipfile.is_zipfile, checkpoint.glob("*.pt*")))


def _identity(config: ReaderConfig, splits: Splits) -> str:
    settings = {name: getattr(config, name) for name in config.field_types()}
    rows = [(row.question, row.answers, len(row.context)) for row in splits.train]
    return hashlib.sha256(json.dumps([config.model_type, settings, rows]).encode()).hexdigest()[:16]
