"""Command-line options that the benchmarks share."""

from argparse import ArgumentDefaultsHelpFormatter, ArgumentParser, ArgumentTypeError
from pathlib import Path

from benchmarks.datasets import LOCOMO_PATH, NOTES_PATH

DATA_SETS = {"locomo": LOCOMO_PATH, "notes": NOTES_PATH}


def parser_for(description: str | None, *data_sets: str) -> ArgumentParser:
    parser = ArgumentParser(description=description, formatter_class=ArgumentDefaultsHelpFormatter)
    for name in data_sets:
        # A default given as text goes through `type` too, so a missing default file gets the same message.
        parser.add_argument(f"--{name}", type=_data_file, default=str(DATA_SETS[name]), help="the data set's JSON file")
    parser.add_argument("--json", type=_new_file, metavar="FILE", help="also write the figures here")
    return parser


def add_sampling(parser: ArgumentParser) -> None:
    parser.add_argument("--every", type=positive, default=1, metavar="N", help="ask every Nth question")
    parser.add_argument(
        "--conversations",
        type=int,
        nargs="+",
        choices=range(1, 11),
        default=list(range(1, 11)),
        metavar="N",
        help="which conversations to use; 6 to 10 are held out from fitting",
    )


def positive(text: str) -> int:
    if int(text) < 1:
        raise ArgumentTypeError("must be 1 or more")
    return int(text)


def _data_file(text: str) -> Path:
    if not Path(text).is_file():
        raise ArgumentTypeError(f"{text} is not a file; docs/benchmarks.md says where the data comes from")
    return Path(text)


def _new_file(text: str) -> Path:
    if not Path(text).parent.is_dir():
        raise ArgumentTypeError(f"the folder of {text} does not exist")
    return Path(text)
