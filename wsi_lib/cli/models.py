"""The commands about models and their outputs."""

from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

import wsi_lib
from wsi_lib.cli.options import Language, Model, tell

if TYPE_CHECKING:
    pass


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
    tell(languages([language]))
    for name, words in lists.items():
        print(f"{name:{max(map(len, lists))}}  {', '.join(words)}")


def cache(clear: Annotated[bool, Option("--clear", help="Delete every entry.")] = False) -> None:
    """Show the size of the cache of model outputs, or clear it."""
    from wsi_lib.models import cache

    if clear:
        cache.clear()
    entries, size = cache.size()
    noun = "entry" if entries == 1 else "entries"
    print(f"{cache.folder()}: {entries:,} {noun}, {size / 1e6:,.1f} MB")
