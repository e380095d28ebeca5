"""The commands about models and their outputs."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import wsi_lib
from wsi_lib.cli.options import Columns, Folder, Language, Model, Seed, given, pairs
from wsi_lib.progress import note


def substitutes(
    text: Annotated[str, Argument(help="A sentence with a marked word: 'We sat on the [bank]'.")],
    method: Annotated[
        list[str] | None, Option(metavar="NAME", help="Only this method. Repeatable.")
    ] = None,
    top: Annotated[int, Option(min=1, metavar="N", help="How many to list.")] = 10,
    language: Language = None,
    model: Model = None,
) -> None:
    """List each method's substitutes for a marked word."""
    from wsi_lib.methods.substitution import marked_use
    from wsi_lib.report.summary import languages

    language = marked_use(text, language).language
    lists = wsi_lib.find_substitutes(text, method, top=top, language=language, model=model)
    note(languages([language]))
    for name, words in lists.items():
        print(f"{name:{max(map(len, lists))}}  {', '.join(words)}")


def train(
    out: Folder = Path("adapters"),
    data: Annotated[
        str | None, Option(metavar="FILE", help="Your own uses with gold senses, to adapt to.")
    ] = None,
    language: Language = None,
    steps: Annotated[
        int | None, Option(min=1, metavar="N", help="Default: by the amount of data.")
    ] = None,
    seed: Seed = None,
    column: Columns = None,
) -> None:
    """Adapt auto to your labelled words or, without --data, train the shipped adapters again."""
    from wsi_lib.models.adapter import ENGLISH, MULTILINGUAL, shipped_for
    from wsi_lib.report.summary import reading
    from wsi_lib.text.language import language_code

    options = given(steps=steps, seed=seed)
    if data:
        dataset = wsi_lib.load(data, language=language, columns=pairs(column, "--column"))
        note(*reading(dataset))
        note(f"Wrote {wsi_lib.train(out, dataset, **options)}. Give it to --model.")
        return
    for name in [shipped_for(language_code(language))] if language else [ENGLISH, MULTILINGUAL]:
        note(f"Training {name} on public data. If it is stopped, run this again.")
        note(f"Wrote {wsi_lib.train(out / name, name, **options)}.")


def cache(clear: Annotated[bool, Option("--clear", help="Delete every entry.")] = False) -> None:
    """Show the size of the cache of model outputs, or clear it."""
    from wsi_lib.models import cache

    if clear:
        cache.clear()
    entries, size = cache.size()
    noun = "entry" if entries == 1 else "entries"
    print(f"{cache.folder()}: {entries:,} {noun}, {size / 1e6:,.1f} MB")
