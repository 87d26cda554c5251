"""Configures with stand-ins for nvcc and nvidia-smi. Usage: choose_cuda_test.py CMAKE"""

import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

HERE = Path(__file__).resolve().parent
TARGETS = {"11.5": "35 50 70 75 80 86", "12.4": "50 60 70 75 80 86 89 90", "13.0": "75 80 86 89 90 100 110 103 120"}


class ChooseCuda(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        self.environment = {name: value for name, value in os.environ.items() if not name.startswith("CUDA")}
        self.environment |= {"PATH": f"{self.folder}:{os.environ['PATH']}", "CUDACXX": str(self.folder / "nvcc")}
        self.install_gpus()

    def install(self, name: str, script: str) -> None:
        (self.folder / name).write_text(f"#!/bin/sh\n{script}\n")
        (self.folder / name).chmod(0o755)

    def install_nvcc(self, version: str, compilation: str = "true") -> None:
        answers = f"--version) echo 'tools, release {version}, V{version}.1' ;;"
        answers += f" --list-gpu-arch) printf 'compute_%s\\n' {TARGETS[version]} ;;"
        self.install("nvcc", f"case $1 in {answers} *) {compilation} ;; esac")

    def install_gpus(self, *capabilities: str) -> None:
        self.install("nvidia-smi", f"printf '%s\\n' {' '.join(capabilities) or 'No-driver-1.2'}")

    def configure(self, *options: str, source: Path = HERE / "project", status: int = 0) -> None:
        command = [sys.argv[1], "-S", source, "-B", self.folder / "build", *options]
        run = subprocess.run(command, env=self.environment, capture_output=True, text=True)
        self.assertEqual(run.returncode, status, run.stderr)
        self.printed, self.warned = run.stdout, " ".join(run.stderr.split())

    def chosen(self, *options: str) -> str:
        self.configure(*options)
        return (self.folder / "build/architectures").read_text()

    def test_a_release_has_blackwell_where_nvcc_knows_it(self) -> None:
        for version, expected in (("12.4", "75-real;80-real;90"), ("13.0", "75-real;80-real;90;100-real;120-real")):
            self.install_nvcc(version)
            self.assertEqual((self.chosen(), self.warned), (expected, ""))

    def test_an_old_nvcc_gives_a_cpu_build_of_kerf(self) -> None:
        self.install_nvcc("11.5")
        self.configure("-DKERF_APPS=OFF", "-DKERF_TESTS=OFF", source=HERE.parents[1])
        self.assertIn("kerf: CUDA OFF", self.printed)
        self.assertRegex(self.warned, "CPU only: .* is version 11.5, and kerf needs 12.0")

    def test_a_newer_nvcc_is_taken_at_the_next_configuration(self) -> None:
        self.install_gpus("8.0")
        self.install_nvcc("11.5")
        self.assertEqual(self.chosen("-DCMAKE_CUDA_ARCHITECTURES=native"), "")
        self.install_nvcc("13.0")
        self.assertEqual(self.chosen(), "80")

    def test_a_build_for_this_machine_needs_a_gpu_or_a_wish(self) -> None:
        self.install_nvcc("13.0")
        self.assertEqual((self.chosen("-DCMAKE_CUDA_ARCHITECTURES=native"), self.warned), ("", ""))
        self.install_gpus("9.0")
        self.assertEqual(self.chosen(), "90")
        self.install_gpus()
        self.assertEqual(self.chosen("-DKERF_CUDA=ON"), "80")

    def test_a_refused_host_compiler_gives_a_cpu_build(self) -> None:
        self.install_nvcc("12.4", "echo unsupported GNU version; exit 1")
        self.assertEqual(self.chosen(), "")
        self.assertIn("unsupported GNU version", self.warned)

    def test_a_card_that_nvcc_cannot_target_does_not_stick(self) -> None:
        for version, card in (("12.4", "12.0"), ("12.4", "6.0"), ("13.0", "7.0")):
            self.install_nvcc(version)
            self.install_gpus(card)
            self.assertEqual(self.chosen("-DCMAKE_CUDA_ARCHITECTURES=native"), "")
            self.assertRegex(self.warned, f"CPU only: .* for architecture {card.replace('.', '')}, ")
        self.install_gpus("12.0", "12.0", "6.1")
        self.assertEqual(self.chosen(), "120")
        self.assertRegex(self.warned, "leaving out some GPUs: .* for architecture 61, ")

    def test_all_is_what_kerf_can_run_on(self) -> None:
        self.install_nvcc("12.4")
        self.environment["CUDAARCHS"] = "all"
        self.assertEqual(self.chosen(), "70;75;80;86;89;90")

    def test_insisting_fails_once(self) -> None:
        self.install_nvcc("12.4")
        self.configure("-DKERF_CUDA=ON", "-DCMAKE_CUDA_ARCHITECTURES=120", status=1)
        self.assertIn("for architecture 120", self.warned)
        self.assertEqual(self.chosen(), "75-real;80-real;90")
        self.assertEqual(self.chosen("-DKERF_CUDA=OFF"), "")


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
