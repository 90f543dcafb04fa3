"""The three commands."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from typing import Literal

import numpy as np

from pith import _frames as frames
from pith._call import Call
from pith._columns import UnclearColumn
from pith._draws import LogLik, draws
from pith._formulas import Writer, in_r
from pith._frames import Data, DataT, Frame
from pith._options import Family, Option, listed, model_name
from pith._program import Json, fields, items, running
from pith._results import Coreset, Prototypes, Selection, SparseTable


def coreset(
    data: DataT,
    formula: str | Sequence[str] | None = None,
    *,
    size: int | Literal["auto"],
    model: str | Family | Sequence[str | Family] | None = None,
    group: str | Iterable[str] | None = None,
    log_lik: LogLik | None = None,
    log_lik_name: str | None = None,
    **options: Option,
) -> Coreset[DataT]:
    """Choose a few weighted rows whose posterior is nearly that of all.

    Give a formula, as in R, and the model's family; several formulas share one coreset. Or give log_lik: each row's
    log-likelihood at posterior draws, as (chains by) draws by rows, or as ArviZ holds it. Each group keeps its share
    of the rows and its total weight.
    """
    if "family" in options and model is not None:
        raise TypeError("family is another name for model, so give only one")
    typed, families = [str(text) for text in listed(formula)], listed(options.pop("family", model))
    with running() as program:
        call = Call(program, data, options | {"size": size, "group": group}, [in_r(text) for text in typed])
        if log_lik is not None:
            call.options["log_lik"] = path = program.folder / "log_lik.npy"
            np.save(path, draws(log_lik, log_lik_name))
        elif not typed and "predictors" not in call.options:
            call.use(call.others)
            if call.vectors:  # They are no predictors.
                taken = [call.options.get(name) for name in ("response", "weights", "offset", "exposure")]
                call.options["predictors"] = [name for name in call.others if name not in taken]
        if families:
            call.options["model"] = models = name_models(families, call.formulas)
            check_rankings(call, models)
        report, columns = call.run("coreset", "--data-frame", *(f"--formula={text}" for text in call.formulas))

    writer, formulas = Writer(call.frame, call.columns), []
    for fit in [report, *map(fields, items(report["models"]))]:
        formulas.append(writer.formula(fields(fit.pop("formula_tree", None)), str(fit["success"])))
        if typed:
            fit["formula"] = typed[call.formulas.index(str(fit["formula"]))]
    return Coreset(**vars(select(data, columns, report)), formulas=[text for text in formulas[1:] or formulas if text])


def name_models(families: Sequence[object], formulas: Sequence[str]) -> list[str]:
    if len(families) == 1:
        return [model_name(families[0], text) for text in formulas or [""]]
    return [model_name(family, formulas[i] if i < len(formulas) else "") for i, family in enumerate(families)]


def check_rankings(call: Call, models: Sequence[str]) -> None:
    """The categories of an unordered categorical are usually in the alphabet's order, which ranks nothing."""
    for model, name in zip(models, call.responses or [str(call.options.get("response"))], strict=False):
        column = call.columns.get(name)
        if model == "ordinal" and column and column.levels and not column.ordered and name not in call.levels:
            raise ValueError(
                f'an ordinal model needs the order of "{name}", which is an unordered categorical; '
                f"make it ordered, or list its levels from the lowest up with levels={{{name!r}: [...]}}"
            )


def prototypes(
    data: DataT,
    *,
    size: int,
    group: str | Iterable[str] | None = None,
    keep: Prototypes[DataT] | None = None,
    test: Data | None = None,
    **options: Option,
) -> Prototypes[DataT]:
    """Choose a few weighted rows whose distribution is nearly that of all.

    keep extends an earlier selection from the same data. test is a frame on which to score the nearest one's label.
    """
    with running() as program:
        call = Call(program, data, options | {"size": size, "group": group})
        if "features" not in call.options:
            use_default_features(call)
        if keep is not None:
            call.options["keep"] = path = program.folder / "keep.csv"
            np.savetxt(path, keep.rows + 1, fmt="%d", header=".row", comments="")
        if test is not None:
            call.options["test"] = path = program.folder / "test.parquet"
            frame, wanted = Frame(test), {name.lower() for name in call.columns}
            frames.write(
                {name: frame.column(name) for name in frame.places if name.lower() in wanted}, frame.rows, path
            )
        report, columns = call.run("prototypes")
    return Prototypes(**vars(select(data, columns, report)))


def use_default_features(call: Call) -> None:
    """These are the columns of vectors if there are any, and otherwise all."""
    clear = {}
    for name in call.others:
        with suppress(UnclearColumn):
            clear[name] = call.frame.column(name)
    vectors = {name: column for name, column in clear.items() if column.kind == "vectors"}
    call.columns |= vectors or clear
    call.use(vectors or call.others)


def sparsify(data: DataT, *, size: int, **options: Option) -> SparseTable[DataT]:
    """Find the nearest distribution in which only size columns vary, and the others keep their usual level."""
    with running() as program:
        call = Call(program, data, options | {"size": size})
        if "columns" not in call.options:
            call.use(call.others)
        report, columns = call.run("sparsify")
    weights = np.array(columns.pop(".probability"), dtype=np.float64)
    return SparseTable(frames.like(data, columns), weights, report)


def select(data: DataT, columns: Mapping[str, Sequence[str]], report: dict[str, Json]) -> Selection[DataT]:
    rows = np.array(columns[".row"], dtype=np.int64) - 1
    return Selection(frames.take(data, rows), np.array(columns[".weight"], dtype=np.float64), rows, report)
