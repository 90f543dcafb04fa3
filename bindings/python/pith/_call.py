"""One call of a command: find the columns in use, hand them over, and read the answer."""

import io
from collections.abc import Iterable, Mapping, Sequence

import narwhals as nw
import pyarrow as pa
import pyarrow.csv

from pith._columns import Column
from pith._frames import Data, Frame, write
from pith._messages import in_arguments, warn
from pith._options import csv_line, flags, listed, orders
from pith._program import Json, Program, fields, texts

# The options that name columns. The first three may give a number for each row instead.
VECTORS = ("weights", "offset", "exposure")
ONE_COLUMN = (*VECTORS, "response", "label")
MANY_COLUMNS = ("group", "predictors", "features", "columns", "categorical", "levels")


class Call:
    """Once made, its options and formulas have exact names, and columns holds all that they refer to."""

    def __init__(
        self, program: Program, data: Data, options: Mapping[str, object], formulas: Sequence[str] = ()
    ) -> None:
        self.program, self.frame = program, Frame(data)
        self.options = {name: value for name, value in options.items() if value is not None}
        self.vectors: dict[str, Column] = {}
        """The arguments that have a number for each row, as further columns."""
        levels = orders(self.options.pop("levels", None))
        references = {"Levels": list(levels)}
        for name, value in list(self.options.items()):
            if name in VECTORS and isinstance(value, Iterable) and not isinstance(value, str):
                self.options[name] = f"({name})"
                self.vectors[f"({name})"] = self.frame.vector(name, value)
            elif name in ONE_COLUMN + MANY_COLUMNS:
                references[name.title()] = self.names(name, value)

        plan = program.ask({"names": list(self.frame.places), "options": references, "formulas": list(formulas)})
        resolved = {name.lower(): texts(names) for name, names in fields(plan["options"]).items()}
        self.levels = dict(zip(resolved.pop("levels"), levels.values(), strict=True))
        self.options |= {name: names[0] if name in ONE_COLUMN else names for name, names in resolved.items()}
        self.formulas, self.responses = texts(plan["formulas"]), texts(plan["responses"])
        self.others = texts(plan["others"])
        """The columns that a command takes by default."""
        self.columns: dict[str, Column] = {}
        self.use(texts(plan["columns"]))

    def names(self, option: str, value: object) -> list[str]:
        names = listed(value)
        is_column = nw.dependencies.is_into_series(value) and len(names) == self.frame.rows > len(self.frame.labels)
        if is_column or (option in ONE_COLUMN and len(names) != 1):
            raise TypeError(f"{option} takes a column's name, not its values")
        return [str(name) for name in names]

    def use(self, names: Iterable[str]) -> None:
        self.columns |= {name: self.frame.column(name) for name in names if name not in self.columns}

    def run(self, command: str, *arguments: str) -> tuple[dict[str, Json], dict[str, list[str]]]:
        """Return the report, and the columns of the output."""
        columns = {name: self.columns[name] for name in self.frame.in_order(self.columns)}
        for name, column in columns.items():
            if column.kind == "vectors" and command != "prototypes":
                raise ValueError(f'the column "{name}" holds lists, which only prototypes takes')
        source = self.program.folder / "data.parquet"
        write(columns | self.vectors, self.frame.rows, source)

        labelled = [name for name, column in columns.items() if column.kind == "labels"]
        options = self.options | {"categorical": [*labelled, *listed(self.options.get("categorical"))] or None}
        own = {name: column.levels for name, column in columns.items() if column.levels and command == "coreset"}
        levels = ["--levels=" + csv_line([name + "=", *order]) for name, order in (own | self.levels).items()]
        reply = self.program.ask({"arguments": [command, str(source), *arguments, *levels, *flags(options)]})

        report = fields(reply["report"])
        notes = [in_arguments(note) for note in texts(report["notes"])]
        report["notes"] = list(notes)
        if report.get("verdict") == "poor":
            report["advice"] = in_arguments(str(report["advice"]))
            notes.append(f"the verdict is poor: {report['cause']}")
        warn(notes)
        return report, read_columns(str(reply["result"]))


def read_columns(text: str) -> dict[str, list[str]]:
    """Read CSV as text, with its header as the first row. The standard library would refuse a long cell."""
    content = text.encode()
    width = text.partition("\n")[0].count(",") + 1
    table = pyarrow.csv.read_csv(
        io.BytesIO(content),
        pyarrow.csv.ReadOptions(autogenerate_column_names=True, block_size=len(content) + 1, use_threads=False),
        pyarrow.csv.ParseOptions(newlines_in_values=True),
        pyarrow.csv.ConvertOptions(column_types={f"f{j}": pa.string() for j in range(width)}),
    )
    return {cells[0]: cells[1:] for cells in table.to_pydict().values()}
