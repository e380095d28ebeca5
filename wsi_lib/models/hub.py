"""Where a model's files are: in a folder, in the hub's cache, or still to be downloaded."""

from fnmatch import fnmatch
from pathlib import Path

from wsi_lib.errors import WsiError
from wsi_lib.progress import note

#: The revision of each default model. Results, thresholds and adapters hold for these alone.
REVISIONS = {
    "google-bert/bert-base-uncased": "86b5e0934494bd15c9632b12f734a8a67f723594",
    "google-bert/bert-large-uncased": "6da4b6a26a1877e173fca3225479512db81a5e5b",
    "FacebookAI/xlm-roberta-base": "e73636d4f797dec63c3081bb6ed5c7b0bb3f2089",
    "FacebookAI/xlm-roberta-large": "c23d21b0620b635a76227c604d44e43a9f0ee389",
    "sentence-transformers/all-MiniLM-L6-v2": "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    "sentence-transformers/all-mpnet-base-v2": "e8c3b32edf5434bc2275fc9bab85f82640a19130",
    "sentence-transformers/paraphrase-multilingual-mpnet-base-v2": (
        "4328cf26390c98c5e3c738b4460a05b95f4911f5"
    ),
}
VOCABULARIES = ("tokenizer.json", "vocab.*", "*.model")
_WEIGHTS = ("model*.safetensors*", "pytorch_model*.bin*")  # the first that a model has will do
_SETTINGS = ("*token*.json", "merges.txt", "config.json")


def full_name(name: str) -> str:
    """A default model's hub id, given with or without its owner. Other names stay as they are.

    >>> full_name("bert-base-uncased")
    'google-bert/bert-base-uncased'
    """
    known = {model.partition("/")[2]: model for model in REVISIONS}
    return name if Path(name).is_dir() else known.get(name, name)


def snapshot(name: str) -> Path:
    """The hub's local folder for `name`. A model that is already there costs no request."""
    from huggingface_hub import try_to_load_from_cache

    try:
        config = try_to_load_from_cache(name, "config.json", revision=REVISIONS.get(name))
        if isinstance(config, str) and _is_complete(Path(config).parent):
            return Path(config).parent
        return _download(name)
    except Exception as error:  # the hub's client raises its HTTP library's errors too
        raise WsiError(
            f"Cannot load the model {name!r} ({type(error).__name__}). Give a Hugging Face id, "
            "with a network connection the first time, or a folder that holds config.json."
        ) from error


def holds(folder: Path, patterns: tuple[str, ...]) -> bool:
    """Whether any file in `folder` fits one of `patterns`."""
    return any(any(folder.glob(pattern)) for pattern in patterns)


def _is_complete(folder: Path) -> bool:
    return holds(folder, _WEIGHTS) and holds(folder, VOCABULARIES)


def _download(name: str) -> Path:
    from huggingface_hub import constants, hf_hub_download, snapshot_download, utils

    revision = REVISIONS.get(name)
    patterns = [*_WEIGHTS, *VOCABULARIES, *_SETTINGS]
    utils.disable_progress_bars()  # listing the files has one, which looks like a download
    listed = snapshot_download(name, revision=revision, allow_patterns=patterns, dry_run=True)
    sizes = {file.filename: file.file_size or 0 for file in listed if "/" not in file.filename}
    weights = next((p for p in _WEIGHTS if any(fnmatch(file, p) for file in sizes)), _WEIGHTS[0])
    # config.json comes last, so that a download that was cut short is never taken for whole.
    wanted = [f for p in (weights, *VOCABULARIES, *_SETTINGS) for f in sizes if fnmatch(f, p)]
    note(f"Downloading {name}, {sum(sizes[f] for f in set(wanted)) / 1e6:,.0f} MB, once.")
    if not constants.HF_HUB_DISABLE_PROGRESS_BARS:
        utils.enable_progress_bars()
    for file in wanted:
        hf_hub_download(name, file, revision=revision)
    return Path(hf_hub_download(name, "config.json", revision=revision)).parent
