"""Finds an embedding model's files, in a folder or on the Hugging Face hub."""

from pathlib import Path

DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2"

TOKENIZER = "tokenizer.json"
POOLING = "1_Pooling/config.json"
PROMPTS = "config_sentence_transformers.json"
# In order of preference: 8-bit weights are a quarter of the size and much faster on a CPU.
WEIGHTS = ("onnx/model_quantized.onnx", "onnx/model_int8.onnx", "onnx/model.onnx", "model_quantized.onnx", "model.onnx")


class ModelUnavailable(Exception):
    """The embedding model cannot be used. The message says what to do."""


def is_endpoint(name: str) -> bool:
    return name.startswith(("http://", "https://"))


def full_name(name: str) -> str:
    """A name that means the same model to every process, whatever its working directory."""
    folder = Path(name).expanduser()
    return str(folder.resolve()) if folder.is_dir() else name


def fetch_model(name: str, cache: Path) -> Path:
    """The folder that holds the model `name`, a folder or a hub name. Only a first use touches the network."""
    if is_endpoint(name):
        return cache  # its model runs elsewhere, so there is nothing to fetch
    folder = Path(name).expanduser()
    if not folder.is_dir():
        folder = cache / name.replace("/", "--")
        if not _is_complete(folder):
            _download(name, folder)
    if not _is_complete(folder):
        raise ModelUnavailable(f"{name} is not an ONNX model: it needs {TOKENIZER} and one of {', '.join(WEIGHTS)}.")
    return folder


def weights_in(folder: Path) -> Path:
    return next(folder / name for name in WEIGHTS if (folder / name).is_file())


def _is_complete(folder: Path) -> bool:
    return (folder / TOKENIZER).is_file() and any((folder / name).is_file() for name in WEIGHTS)


def _download(name: str, folder: Path) -> None:
    # Imported here: it takes a third of a second, and is needed once in an installation's life.
    from huggingface_hub import hf_hub_download, model_info

    try:
        offered = [file.rfilename for file in model_info(name, timeout=15).siblings or []]
        weights = next((file for file in WEIGHTS if file in offered), None)
        if weights is None:
            return
        # The weights come last, so that an interrupted download never looks complete.
        for file in (POOLING, PROMPTS, TOKENIZER, f"{weights}_data", weights):
            if file in offered:
                hf_hub_download(name, file, local_dir=folder)
    except Exception as error:  # the hub's client raises its own, its HTTP library's and the system's errors
        reason = str(error).strip().partition("\n")[0]
        raise ModelUnavailable(
            f"Could not download the embedding model {name} ({reason}). Check the name and the network, "
            f"or set ENGRAM_EMBEDDING_MODEL to a folder that holds {TOKENIZER} and model.onnx."
        ) from error
