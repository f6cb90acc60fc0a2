"""Upload a model to the Hub in one commit."""

import logging
import shlex
import tempfile
from pathlib import Path
from typing import Any

from huggingface_hub import CommitOperationAdd, HfApi, get_token
from huggingface_hub.errors import HFValidationError
from huggingface_hub.utils import validate_repo_id

from ..data.files import StrPath
from ..loading import load_checkpoint
from .cards import UNNAMED, complete_card
from .folders import CARD, copy_records, writing

logger = logging.getLogger(__name__)

_LOG_IN = "Run `hf auth login`, or set HF_TOKEN, with a token that may write."


def publish(
    model: StrPath, repo_id: str, private: bool = True, *, token: str | None = None, revision: str | None = None
) -> str:
    """Upload the model in the folder `model`, with its tokenizer, code and card, and return the repo's address.

    `private` applies to a new repo only. `revision` is the branch, which is made if need be. The folder is not changed.

    Example:
        >>> publish("runs/mpcn", "OWNER/NAME", private=False)
    """
    folder, api = Path(model), _client(repo_id, token)
    with tempfile.TemporaryDirectory() as name:
        # Saved afresh, so that nothing else in the folder can be sent, and nothing that a checkpoint needs is missing.
        staged, parts = Path(name), load_checkpoint(folder)
        with writing(staged):
            for part in parts:
                part.save_pretrained(staged)
        copy_records(folder, staged)
        complete_card(staged)
        try:
            return _upload(api, staged, repo_id, private, revision)
        except Exception as error:  # the client's network errors share no base class across its releases
            flags = [*([] if private else ["--public"]), *(["--revision", revision] if revision else [])]
            retry = shlex.join(["hf-mpcn", "publish", str(folder), repo_id, *flags])
            raise OSError(
                f"The upload to {repo_id} failed: {_reason(error)} {folder} is intact. Retry with `{retry}`."
            ) from error


def check_access(repo_id: str, token: str | None = None) -> None:
    """Refuse a name or a token with which an upload is sure to fail. A Hub that is down may be back by then."""
    api = _client(repo_id, token)
    try:
        account = api.whoami()
    except Exception as error:
        if _status(error) == 401:
            raise PermissionError(f"The Hub does not accept your token. {_LOG_IN}") from error
        logger.warning("The Hub token could not be checked: %s", _reason(error))
        return
    grant = account.get("auth", {}).get("accessToken", {})
    if grant.get("role") == "read":
        raise PermissionError(f"Your Hub token may only read. {_LOG_IN}")
    repo = repo_id if "/" in repo_id else f"{account.get('name')}/{repo_id}"
    scopes = grant.get("fineGrained", {}).get("scoped", [])
    if grant.get("role") == "fineGrained" and not any(_may_write(scope, repo) for scope in scopes):
        raise PermissionError(f"Your fine-grained Hub token may not write to {repo}. {_LOG_IN}")


def _may_write(scope: dict[str, Any], repo: str) -> bool:
    """Whether one of a fine-grained token's scopes is the model repo or its owner, with a right to write repos."""
    entity = scope.get("entity", {})
    wanted = {"model": repo, **dict.fromkeys(("user", "org"), repo.partition("/")[0])}.get(entity.get("type"), "")
    writes = any(right.startswith("repo.") and right.endswith(".write") for right in scope.get("permissions", []))
    return writes and entity.get("name", wanted).lower() == wanted.lower() != ""


def _client(repo_id: str, token: str | None) -> HfApi:
    try:
        validate_repo_id(repo_id)
    except HFValidationError:
        raise ValueError(
            f"{repo_id!r} cannot name a Hub repo. Write NAME or OWNER/NAME, in letters, digits, - _ and dots."
        ) from None
    if not (token := token or get_token()):
        raise PermissionError(f"Publishing {repo_id} needs a Hub token, and there is none. {_LOG_IN}")
    return HfApi(token=token)


def _upload(api: HfApi, staged: Path, repo_id: str, private: bool, revision: str | None) -> str:
    repo = api.create_repo(repo_id, private=private, exist_ok=True)
    card = staged / CARD
    card.write_bytes(card.read_bytes().replace(UNNAMED.encode(), repo.repo_id.encode()))
    if revision:
        api.create_branch(repo.repo_id, branch=revision, exist_ok=True)
    files = [CommitOperationAdd(file.name, file) for file in sorted(staged.iterdir())]
    api.create_commit(repo.repo_id, files, commit_message="Upload model", revision=revision)
    return str(repo)


def _status(error: Exception) -> int | None:
    return getattr(getattr(error, "response", None), "status_code", None)


def _reason(error: Exception) -> str:
    """The error as one sentence on one line."""
    text = " ".join(str(getattr(error, "server_message", None) or error).split()) or type(error).__name__
    return f"{text.rstrip('.')}." + (f" {_LOG_IN}" if _status(error) in (401, 403) else "")
