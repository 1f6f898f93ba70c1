"""Install LocusLens into .venv if need be, then run it.

python run.py            open the dashboard (any other arguments go to `locuslens`)
python run.py test       ruff, import-linter, mypy and pytest (further arguments go to pytest)
"""

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PROGRAMS = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")
PACKAGES = ("assets", "core", "dashboard", "data_samples")


def run(program: str, *arguments: str, folder: Path | None = ROOT) -> None:
    status = subprocess.call([PROGRAMS / program, *arguments], cwd=folder)
    if status:
        sys.exit(status)


def install(target: str) -> None:
    # A strict editable install links each file, so it is redone whenever the list of files changes.
    files = sorted(str(f) for name in PACKAGES for f in (ROOT / name).rglob("*") if "__pycache__" not in f.parts)
    state = hashlib.sha256(repr(files).encode() + (ROOT / "pyproject.toml").read_bytes()).hexdigest()
    stamp = ENVIRONMENT / f"installed{target}"
    if stamp.exists() and stamp.read_text() == state and (ROOT / "build").exists():
        return
    print("Installing LocusLens into .venv …", file=sys.stderr)
    if not any(PROGRAMS.glob("pip*")):
        venv.create(ENVIRONMENT, with_pip=True)
    # Compiling every installed module takes minutes, and most are never imported.
    run(
        "python",
        "-m",
        "pip",
        "install",
        "-q",
        "--no-compile",
        "-e",
        target,
        "--config-settings",
        "editable_mode=strict",
    )
    stamp.write_text(state)


def main(arguments: list[str]) -> None:
    if arguments[:1] == ["test"]:
        install(".[test]")
        run("ruff", "check")
        run("ruff", "format", "--check")
        run("lint-imports", "--no-cache")
        run("mypy", "--num-workers", "2")
        os.environ["OMP_NUM_THREADS"] = "1"  # two test processes already fill two cores
        run("pytest", "-n", "2", "--dist", "loadgroup", *arguments[1:])
    else:
        install(".")
        run("locuslens", *arguments, folder=None)


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except KeyboardInterrupt:
        sys.exit(130)
