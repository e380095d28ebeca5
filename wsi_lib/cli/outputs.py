"""What a command that finds senses is to write: its options, their checks, and the writing."""

import shutil
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from wsi_lib.errors import WsiError
from wsi_lib.progress import note

if TYPE_CHECKING:
    import pandas as pd

    from wsi_lib.senses import Senses
    from wsi_lib.uses import Dataset

Out = Annotated[
    list[Path] | None,
    Option(
        "--out",
        "-o",
        metavar="FILE",
        help="Write .csv, .tsv, .xlsx, .key, .txt (Task 11), .html (a report), .npy (vectors) or "
        ".wsi (senses to assign to later). Repeatable. Without it, a summary is printed.",
    ),
]
Entries = Annotated[
    Path | None, Option(metavar="FILE", help="Write a table with an entry for each sense.")
]
By = Annotated[str | None, Option(metavar="COLUMN", help="Compare shares over this column.")]
Breaks = Annotated[
    str | None, Option(metavar="YEARS", help="Where the periods of --by begin, as in 1850,1900.")
]
Keep = Annotated[
    list[str] | None,
    Option(metavar="COLUMN", help="Put this column of yours in the report. Repeatable."),
]


@dataclass(frozen=True)
class Outputs:
    """The values of `--out`, `--entries`, `--by`, `--breaks` and `--keep`."""

    paths: Sequence[Path] = ()
    entries: Path | None = None
    by: str | None = None
    breaks: str | None = None
    keep: Sequence[str] = ()

    def grouping(self) -> dict[str, Any]:
        """`by` and `breaks`, as `load` and `write` take them."""
        from wsi_lib.datasets.groups import parse_breaks

        return {"by": self.by, "breaks": parse_breaks(self.breaks)}

    def has(self, extension: str) -> bool:
        """Whether `--out` names a file of this kind."""
        return any(path.suffix.lower() == extension for path in self.paths)

    def check(self, inputs: Sequence[Path] = ()) -> None:
        """Refuse what can be refused before the data is read."""
        from wsi_lib.report.writing import TABLES, check_outputs

        check_outputs(self.paths, inputs=inputs)
        if self.entries:
            check_outputs([self.entries], inputs=inputs, extensions=TABLES)
            if self.entries.resolve() in [path.resolve() for path in self.paths]:
                raise WsiError(f"--out and --entries both name {self.entries}. Change one.")
        if self.grouping()["breaks"] and not self.by:
            raise WsiError("--breaks divides the column that --by names. Add --by COLUMN.")
        if self.keep and not self.has(".html"):
            raise WsiError("--keep is for the report: tables keep every column. Add -o NAME.html.")

    def accept(self, dataset: Dataset) -> None:
        """Refuse what cannot be written of `dataset`, before any model runs, or say what it is."""
        from wsi_lib.report.summary import reading
        from wsi_lib.report.writing import check_outputs

        self.check(dataset.sources)
        check_outputs(self.paths, dataset, keep=self.keep)
        self._groups(dataset)
        note(*reading(dataset))

    def deliver(self, dataset: Dataset, senses: Mapping[str, Senses], **options: Any) -> None:
        """Write the files, or else print the entries. `options` are `write`'s."""
        from wsi_lib.report.summary import summary
        from wsi_lib.report.writing import write, write_entries

        for path in self.paths:
            write(dataset, senses, path, keep=self.keep, **self.grouping(), **options)
            note(f"Wrote {path}.")
        if self.entries:
            write_entries(dataset, senses, self.entries)
            note(f"Wrote {self.entries}.")
        if not (self.paths or self.entries):
            width = shutil.get_terminal_size((100, 24)).columns
            print(summary(dataset, senses, width, self._groups(dataset)))
        elif self.by and not self.has(".html"):
            note(f"To see the shares by {self.by}, add --out NAME.html.")

    def _groups(self, dataset: Dataset) -> pd.Series | None:
        from wsi_lib.datasets.groups import grouping

        return grouping(dataset, **self.grouping()) if self.by else None
