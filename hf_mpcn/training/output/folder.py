"""A run's output folder: whether it may be written, where to resume, and what a finished run leaves in it."""

import logging
import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

from filelock import FileLock, Timeout
from transformers import TrainerState, TrainingArguments

from ...hub import add_credits, check_access, publish, write_card
from ...hub.folders import CARD, CONFIG, EVAL_RESULTS, RECORD, STATE, TRAIN_RESULTS, WEIGHTS, read_json, write_json
from ..settings.arguments import RunArguments
from .record import describe_validation
from .resuming import changed_setting, check_optimizer, checkpoints_in, digest, is_whole

logger = logging.getLogger(__name__)

PREDICTIONS, LOCK, ASIDE = "eval_predictions.json", ".lock", ".new-"
_WRITTEN = (WEIGHTS, CONFIG, CARD, RECORD, STATE, "tokenizer.json")
_WAYS_OUT = "choose another --output_dir, or add --overwrite_output_dir."


class Trained(NamedTuple):
    model: Any
    tokenizer: Any
    state: TrainerState
    results: dict[str, float]  # what `Trainer.train` measured


class OutputFolder:
    """A run that replaces another keeps its checkpoints in a folder aside, until it is whole itself."""

    def __init__(self, run: RunArguments, args: TrainingArguments) -> None:
        self.run, self.args, self.path = run, args, Path(args.output_dir or "")
        self.repo_id = args.hub_model_id or self.path.resolve().name

    @contextmanager
    def claim(self) -> Iterator[None]:
        """Hold the folder. Refuse, before any slow work, one that cannot be written or whose files would be lost."""
        if self.run.publish:
            check_access(self.repo_id, self.args.hub_token)
        lock = FileLock(self.path / LOCK)  # the system frees it when the process dies
        try:
            self.path.mkdir(parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=self.path).close()
            if self.args.should_save:
                lock.acquire(timeout=0)
        except Timeout:
            raise OSError(f"Another run is using {self.path}. Wait for it, or choose another --output_dir.") from None
        except OSError as error:
            raise OSError(f"--output_dir {self.path} cannot be written: {error.strerror}.") from None
        try:
            self._check_training() if self.args.do_train else self._check_scoring()
            yield
        finally:
            if lock.is_locked:
                with suppress(OSError):  # Windows keeps a file that is open
                    (self.path / LOCK).unlink()
                lock.release()

    def start(self, record: dict[str, Any]) -> tuple[str, str | None]:
        """The folder for the checkpoints of the run that `record` describes, and the one to resume from, if any."""
        aside = self.path / f"{ASIDE}{digest([record['identity'], record['flags']])}"
        checkpoint = self._checkpoint_to_resume(record, aside)
        if checkpoint:
            check_optimizer(checkpoint, self.args)
            logger.info("Resuming from %s.", checkpoint)
        if checkpoint and checkpoint.resolve().parent == self.path.resolve():
            folder = self.path
        elif held := self._finished_or_foreign() or (_last_whole(self.path) and "an unfinished run"):
            self._check_overwrite(held)
            folder = aside
        else:
            folder = self.path
        self._wait()
        if self.args.should_save:
            for broken in (each for each in checkpoints_in(folder) if not is_whole(each)):
                shutil.rmtree(broken)
            if folder == self.path and not (self.path / TRAIN_RESULTS).exists():
                self._write({RECORD: record})
        self._wait()
        return str(folder), str(checkpoint) if checkpoint else None

    def finish_training(
        self, trained: Trained, record: dict[str, Any], scores: dict[str, float], predictions: dict[str, str]
    ) -> None:
        if not self.args.should_save:
            return
        usage = {"train_samples": record["rows"]["train"], "cpu_seconds": round(time.process_time(), 1)}
        results = trained.results | usage | {"epoch": trained.state.epoch or 0}
        if not results["train_loss"]:  # a run that resumed after its last step measured none
            del results["train_loss"]
        add_credits(trained.model.config, record, base=self.run.model_name_or_path)
        files = {PREDICTIONS: predictions, EVAL_RESULTS: scores} if scores else {}
        self._write({**files, RECORD: record, TRAIN_RESULTS: results}, trained)
        if self.run.publish:
            private, token = self.args.hub_private_repo is not False, self.args.hub_token
            url = publish(self.path, self.repo_id, private, token=token, revision=self.args.hub_revision)
            logger.info("Published at %s", url)

    def finish_scoring(self, scores: dict[str, float], predictions: dict[str, str]) -> None:
        files: dict[str, Any] = {PREDICTIONS: predictions, EVAL_RESULTS: scores}
        if record := self._record():
            record["rows"]["validation"] = len(predictions)
            files[RECORD] = record | describe_validation(self.run)
        if self.args.should_save:
            self._write(files)

    def _check_scoring(self) -> None:
        is_scored = self.path.resolve() == Path(self.run.model_name_or_path or "").resolve()
        is_changed = self.run.config_overrides or self.run.no_answer_shift or self.run.max_answer_len
        holds_model = checkpoints_in(self.path) or any((self.path / name).exists() for name in (CONFIG, RECORD))
        if holds_model and (is_changed or not is_scored):
            raise FileExistsError(
                f"{self.path} holds a model other than the one to be scored, and its records would be false. "
                "Choose another --output_dir."
            )
        self._check_overwrite((self.path / EVAL_RESULTS).exists() and "earlier scores")

    def _check_training(self) -> None:
        if not (self.args.resume_from_checkpoint and self._record()):
            self._check_overwrite(self._finished_or_foreign())

    def _check_overwrite(self, held: object) -> None:
        if held and not self.run.overwrite_output_dir:
            raise FileExistsError(f"{self.path} holds {held}. To go on, {_WAYS_OUT}")

    def _record(self) -> dict[str, Any]:
        record = read_json(self.path / RECORD)
        return record if "identity" in record else {}

    def _finished_or_foreign(self) -> str | None:
        names, checkpoints = {file.name for file in self.path.iterdir()}, checkpoints_in(self.path)
        if self._record():  # a run that was killed in its last save has weights, and can still resume
            return "a finished run" if TRAIN_RESULTS in names or (WEIGHTS in names and not checkpoints) else None
        foreign = [name for name in names if name in _WRITTEN or name.endswith(".py")]
        if not any(self.path.glob("checkpoint-*/modeling_reader.py")):
            foreign += [checkpoint.name for checkpoint in checkpoints]
        return f"{min(foreign)}, which no run of this script left there" if foreign else None

    def _checkpoint_to_resume(self, record: dict[str, Any], aside: Path) -> Path | None:
        """The one that was asked for, or the last whole one that this same run left."""
        asked = self.args.resume_from_checkpoint
        if asked and asked.lower() != "true":
            checkpoint = Path(asked) if is_whole(Path(asked)) else None
        else:
            checkpoint = _last_whole(aside) or _last_whole(self.path)
        if asked and not checkpoint:
            raise ValueError(f"--resume_from_checkpoint {asked}: there is no whole checkpoint to resume from.")
        if not checkpoint or checkpoint.parent == aside:
            return checkpoint
        earlier = read_json(checkpoint.parent / RECORD)
        changed = changed_setting(earlier, record)
        if self.run.overwrite_output_dir and not asked:
            repeated = earlier.get("flags") == record["flags"] and not (self.path / TRAIN_RESULTS).exists()
            return checkpoint if repeated and not changed else None
        if changed:
            way_out = "or start from its weights with --model_name_or_path." if asked else _WAYS_OUT
            raise FileExistsError(f"{checkpoint.parent} holds a run with {changed}. Repeat its flags, {way_out}")
        return checkpoint

    def _write(self, files: dict[str, Any], trained: Trained | None = None) -> None:
        """Write everything aside, and then only rename. `train_results.json` comes last, and marks a finished run."""
        with tempfile.TemporaryDirectory(dir=self.path, prefix=".saving-") as folder:
            staged = Path(folder)
            for name, content in files.items():
                write_json(staged / name, content)
            if trained:  # not the Trainer's `save_model`, which adds a pickle
                trained.model.save_pretrained(staged)
                trained.tokenizer.save_pretrained(staged)
                trained.state.save_to_json(str(staged / STATE))
                self._point_home(staged)
                write_card(staged)
                self._clear_old_run(Path(self.args.output_dir or ""))
            for file in sorted(staged.iterdir(), key=lambda file: file.name == TRAIN_RESULTS):
                file.replace(self.path / file.name)

    def _clear_old_run(self, new_checkpoints: Path) -> None:
        for name in (TRAIN_RESULTS, EVAL_RESULTS, PREDICTIONS):
            (self.path / name).unlink(missing_ok=True)
        if new_checkpoints != self.path:
            for checkpoint in checkpoints_in(self.path):
                shutil.rmtree(checkpoint)
            for checkpoint in checkpoints_in(new_checkpoints):
                self._point_home(checkpoint.rename(self.path / checkpoint.name))
        for abandoned in self.path.glob(f"{ASIDE}*"):
            shutil.rmtree(abandoned)

    def _point_home(self, folder: Path) -> None:
        """The Trainer's state names the best checkpoint by its path, which may have been in the folder aside."""
        state = read_json(folder / STATE)
        if (best := Path(state.get("best_model_checkpoint") or "")).parent.name.startswith(ASIDE):
            write_json(folder / STATE, state | {"best_model_checkpoint": str(self.path / best.name)})

    def _wait(self) -> None:
        self.args.distributed_state.wait_for_everyone()  # type: ignore[union-attr]


def _last_whole(folder: Path) -> Path | None:
    return next(filter(is_whole, reversed(checkpoints_in(folder))), None)
