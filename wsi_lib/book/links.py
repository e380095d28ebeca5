"""A Sphinx extension that words the links to pages, since a title seldom fits into a sentence.

A `{doc}` role without words of its own shows "chapter 6", or else the page's title in quotes.
"""

import re
from typing import Any

from docutils import nodes
from sphinx.addnodes import pending_xref
from sphinx.application import Sphinx
from sphinx.transforms.post_transforms import SphinxPostTransform
from sphinx.util import docname_join
from sphinx.util.nodes import make_refnode


def fitted(words: str, before: str) -> str:
    """`words`, with a capital if they open a sentence after the text `before`.

    >>> fitted("chapter 6", "It is so. "), fitted("chapter 6", "See ")
    ('Chapter 6', 'chapter 6')
    """
    opens = re.search(r"(\A|[.?!][*”)]*\s|\||\n\n|^ *[-*] )\s*\Z", before, re.M)
    return words[0].upper() + words[1:] if opens else words


class WordLinks(SphinxPostTransform):
    """Resolves the links that have no words. Sphinx is left to warn of those that lead nowhere."""

    default_priority = 5  # before Sphinx and MyST resolve them

    def run(self, **options: Any) -> None:
        for link in list(self.document.findall(pending_xref)):
            if link["reftype"] != "doc" or link["refexplicit"]:
                continue
            here = link["refdoc"]
            page = docname_join(here, link["reftarget"])
            if page not in self.env.titles:
                continue
            title = self.env.titles[page].astext()
            number = self.env.toc_secnumbers.get(page, {}).get("")
            before = "".join(node.astext() for node in link.parent[: link.parent.index(link)])
            words = fitted(f"chapter\xa0{number[0]}", before) if number else f"“{title}”"
            shown = nodes.Text(words)
            link.replace_self(make_refnode(self.app.builder, here, page, None, shown, title))


def setup(app: Sphinx) -> dict[str, bool]:
    """Sphinx's entry point."""
    app.add_post_transform(WordLinks)
    return {"parallel_read_safe": True}
