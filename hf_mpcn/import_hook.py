"""Run a function once another package is imported, without importing it."""

import sys
from collections.abc import Callable
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any


def after_import(package: str, callback: Callable[[], None]) -> None:
    """Call `callback` now if `package` is imported, or else at the end of the import statement that first loads it."""
    if sys.modules.get(package):
        callback()
    else:
        sys.meta_path.insert(0, _Watcher(package, callback))


class _Watcher:
    """It follows our own modules too. If one of them is what imports the package, the callback may need it whole."""

    def __init__(self, package: str, callback: Callable[[], None]) -> None:
        self.package, self.callback, self.unfinished = package, callback, 0

    def find_spec(self, name: str, path: Any = None, target: ModuleType | None = None) -> ModuleSpec | None:
        if name != self.package and not name.startswith(f"{__package__}."):
            return None
        later = sys.meta_path[sys.meta_path.index(self) + 1 :]
        specs = (finder.find_spec(name, path, target) for finder in later if hasattr(finder, "find_spec"))
        spec = next(filter(None, specs), None)
        if spec and spec.loader:
            spec.loader = _Loader(spec.loader, self)  # type: ignore[assignment]
        return spec

    def run(self, loader: Any, module: ModuleType) -> None:
        self.unfinished += 1
        try:
            loader.exec_module(module)
        finally:
            self.unfinished -= 1
            if not self.unfinished and sys.modules.get(self.package) and self in sys.meta_path:
                sys.meta_path.remove(self)
                self.callback()


class _Loader:
    def __init__(self, loader: Any, watcher: _Watcher) -> None:
        self.loader, self.watcher = loader, watcher

    def __getattr__(self, name: str) -> Any:
        return getattr(self.loader, name)

    def exec_module(self, module: Any) -> None:
        module.__loader__ = module.__spec__.loader = self.loader
        self.watcher.run(self.loader, module)
