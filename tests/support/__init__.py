"""Real servers, real deadlocks and the built binary, for tests and benchmarks."""

from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
TESTDATA = ROOT / "testdata"
