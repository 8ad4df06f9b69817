"""Schemathesis over every operation of a throw-away core: no server error, and no reply unlike the schema."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from argparse import Namespace
from collections import Counter
from pathlib import Path

from benchmarks.core import temporary_core
from benchmarks.options import parser_for, positive
from benchmarks.report import Measure, Report, Table, progress, show_end_of
from benchmarks.schema.furnishing import Furnisher, furnish, operations

CHECKS = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"
# Ids seen in replies stay unused: among them are the run's own token and user, which a request could end.
CONFIG = """
max-redirects = 0
auth.auto-signup = false
checks.response_schema_conformance.validate-formats = true
phases.coverage.extra-data-sources.responses = false
phases.fuzzing.extra-data-sources.responses = false
phases.fuzzing.error-feedback.enabled = false
generation.with-security-parameters = false
"""


def isolate() -> None:
    """Only a setting can give a core an address to call, as of a model, a store or a chain. This one gets none."""
    for name in [name for name in os.environ if name.startswith("ENGRAM_") and name != "ENGRAM_MODELS_DIR"]:
        del os.environ[name]
    os.environ.update(ENGRAM_REQUESTS_PER_MINUTE="0", ENGRAM_FAILED_REQUESTS_PER_MINUTE="0")


def fuzz(stage: Furnisher, folder: Path, options: Namespace) -> int:
    """Schemathesis's exit status. Its own report goes to standard error."""
    (folder / "schemathesis.toml").write_text(CONFIG)
    shutil.copy(Path(__file__).with_name("hooks.py"), folder)
    command = [
        *(options.schemathesis, "run", f"{stage.url}/api/v1/schema", "--url", stage.url, "--checks", CHECKS),
        *("--phases", options.phases),
        *("--max-examples", str(options.examples), "--seed", str(options.seed), "--include-path-regex", options.paths),
        *("--continue-on-failure", "--no-shrink", "--suppress-health-check", "all", "--warnings", "off"),
    ]
    environment = {**os.environ, "SCHEMATHESIS_HOOKS": "hooks", "PYTHONPATH": str(folder), "NO_PROXY": "*"}
    return subprocess.run(command, cwd=folder, env=environment, stdout=sys.stderr, check=False).returncode


def report(labels: list[str], answers: list[tuple[str, int]], exit_status: int) -> Report:
    classes = Counter(status // 100 for _, status in answers)
    asked = {label for label, _ in answers}
    served = {label for label, status in answers if status < 300}
    measures = [
        Measure("Operations tested", len(asked), at_least=len(labels)),
        Measure("Operations that also answered with success", len(served)),
        Measure("Requests", len(answers)),
        Measure("Requests that succeeded", classes[2]),
        Measure("Server errors", classes[5], at_most=0),
        Measure("Schemathesis's exit status, which a mismatch makes 1", exit_status, at_most=0),
    ]
    refused = [
        (label, str(sorted({s for each, s in answers if each == label}))) for label in labels if label in asked - served
    ]
    return Report("The API against its schema", measures, [Table(("Only ever refused", "With"), refused)])


def read_options() -> Namespace:
    parser = parser_for(__doc__)
    parser.add_argument("--schemathesis", default="schemathesis", help="the program, from an environment of its own")
    parser.add_argument("--examples", type=positive, default=25, help="random requests for each operation")
    parser.add_argument("--phases", choices=["coverage,fuzzing", "coverage", "fuzzing"], default="coverage,fuzzing")
    parser.add_argument("--paths", default=".", metavar="REGEX", help="test only these")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    if not (program := shutil.which(options.schemathesis)):
        parser.error(f"{options.schemathesis} is not installed; `make schema` installs it")
    options.schemathesis = str(Path(program).absolute())
    return options


def main() -> None:
    options = read_options()
    isolate()
    with temporary_core() as core, tempfile.TemporaryDirectory(prefix="engram-benchmark-") as name:
        folder, stage = Path(name), Furnisher(core)
        schema = stage.user.get("schema")
        progress("Furnishing")
        (folder / "furnished.json").write_text(json.dumps(furnish(stage, schema)))
        if exit_status := fuzz(stage, folder, options):
            show_end_of(core.home / "logs" / "web.log")
        stage.user.get("whoami")  # Had the run ended its own token, it would have tested nothing but the 401.
        answers = list(map(json.loads, (folder / "answers.jsonl").read_text().splitlines()))
    report([label for label, _ in operations(schema)], answers, exit_status).publish(options.json)
    sys.exit(exit_status)


if __name__ == "__main__":
    main()
