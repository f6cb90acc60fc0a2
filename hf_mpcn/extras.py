"""The check that an optional part's libraries are installed."""

from importlib.util import find_spec


def require_extra(extra: str, *modules: str) -> None:
    """Raise an `ImportError` that names `extra` unless all of these top-level modules are installed."""
    missing = [module for module in modules if find_spec(module) is None]
    if missing:
        raise ImportError(
            f"This needs {' and '.join(missing)}, from the '{extra}' extra. "
            f'In a checkout of hf-mpcn, run: pip install ".[{extra}]"'
        )
