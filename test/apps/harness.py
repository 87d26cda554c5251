"""Runs the programs in a scratch folder. KERF_BIN names the folder that holds them."""

import json
import os
import shutil
import subprocess
import tempfile
import unittest
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from fixtures import text_of

BIN = Path(os.environ.get("KERF_BIN", Path(__file__).parents[2] / "build/bin")).resolve()

Run = subprocess.CompletedProcess[str]


class ProgramTest(unittest.TestCase):
    def setUp(self) -> None:
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)

    def case(self, name: str) -> str:
        (self.folder / name).write_text(text_of(name))
        return name

    def write(self, name: str, lines: Iterable[object]) -> str:
        (self.folder / name).write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
        return name

    def read(self, name: str) -> str:
        return (self.folder / name).read_text(encoding="utf-8")

    def labels(self, name: str) -> list[int]:
        return [int(line) for line in self.read(name).splitlines()]

    def files(self) -> dict[str, bytes]:
        return {path.name: path.read_bytes() for path in self.folder.iterdir() if path.is_file()}

    def grid(self, side: int) -> tuple[str, str]:
        """Makes a square grid and its coordinates."""
        self.kerf("generate", "grid", f"{side}x{side}", "-o", "grid.graph", "--coordinates", "grid.xy")
        return "grid.graph", "grid.xy"

    def run_program(self, program: Path | str, *arguments: object, code: int | None = 0, **options: Any) -> Run:
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "input": "", **options}
        options["env"] = {**os.environ, **options.get("env", {})}
        command = [program, *map(str, arguments)]
        run = subprocess.run(command, cwd=self.folder, encoding="utf-8", errors="surrogateescape", **options)
        if code is not None:
            self.assertEqual(run.returncode, code, f"{command}\n{run.stderr}")
        return run

    def kerf(self, *arguments: object, **options: Any) -> Run:
        return self.run_program(BIN / "kerf", *arguments, **options)

    def json(self, *arguments: object, **options: Any) -> dict[str, Any]:
        # Encoding fails if the output was not UTF-8.
        return json.loads(self.kerf(*arguments, "--json", **options).stdout.encode("utf-8"))

    def refuses(self, cause: str, *arguments: object, code: int = 2, **options: Any) -> None:
        """Expects a failure that names the cause, prints no result and changes no file."""
        before = self.files()
        run = self.kerf(*arguments, code=code, **options)
        self.assertRegex(run.stderr, cause)
        self.assertEqual(run.stdout, "")
        self.assertEqual(self.files(), before)

    def has_gpu(self) -> bool:
        return "cuda:0" in self.kerf("--version").stdout

    def need(self, program: str) -> str:
        return shutil.which(program) or self.skipTest(f"{program} is not installed")
